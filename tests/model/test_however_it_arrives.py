"""Whole, a byte at a time, in chunks or still growing: the same model."""

from collections import deque
from enum import Enum
from functools import cache

import pytest
from support import EXAMPLE_NAMES, FIXTURE_NAMES, ingested, log_bytes, random_chunks

from tftui.model.log import Log
from tftui.model.walk import Walk
from tftui.parse.messages.walking import read_waits
from tftui.parse.parser import Parser

every_log = pytest.mark.parametrize("name", FIXTURE_NAMES + EXAMPLE_NAMES)
_ATOMS = (str, bytes, int, float, type(None), Enum)


def contents(value: object) -> object:
    """Every public attribute, all the way down, as values that can be compared."""
    if isinstance(value, _ATOMS):
        return value
    if isinstance(value, dict):
        return {key: contents(item) for key, item in value.items()}
    if isinstance(value, list | tuple | deque):
        return [contents(item) for item in value]
    if isinstance(value, set):
        return value
    slots = (name for kind in type(value).__mro__ for name in getattr(kind, "__slots__", ()))
    names = [name for name in (*getattr(value, "__dict__", ()), *slots) if name[0] != "_"]
    assert names, f"{type(value)} would be compared by nothing"
    attributes = {name: getattr(value, name) for name in names if name != "revision"}
    if isinstance(value, Walk):  # wait lines are kept in batches, of which only the newest are ever read
        waits = [wait for batch in value.waits for wait in read_waits(batch)]
        attributes["waits"] = [wait for wait in waits if wait.time > waits[-1].time - 10]
    return contents(attributes)


def model(log: Log) -> object:
    return contents({"runs": log.runs, "folds": log.folds})


@cache
def whole(name: str) -> object:
    log = ingested(log_bytes(name)).log
    assert log.runs
    return model(log)


@every_log
def test_a_byte_at_a_time(name: str) -> None:
    parser, log, single_bytes = Parser(), Log(), [bytes([code]) for code in range(256)]
    for events in filter(None, map(parser.feed, map(single_bytes.__getitem__, log_bytes(name)))):
        log.apply(events)
    log.apply(parser.end())
    assert model(log) == whole(name)


@every_log
@pytest.mark.parametrize("largest", [700, 50_000])
def test_in_random_chunks(name: str, largest: int) -> None:
    assert model(ingested(*random_chunks(log_bytes(name), 1, largest)).log) == whole(name)


@every_log
def test_with_previews_between_chunks(name: str) -> None:
    data = log_bytes(name)
    assert model(ingested(*random_chunks(data, 2, len(data) // 100), previews=True).log) == whole(name)


@every_log
def test_with_previews_all_through_the_ending(name: str) -> None:
    """The errors, stacks and last words are there, and are what a preview can get wrong."""
    data = log_bytes(name)
    pieces = filter(None, [data[:-4000], *random_chunks(data[-4000:], 3, 60)])
    assert model(ingested(*pieces, previews=True).log) == whole(name)


def test_a_preview_shows_a_record_that_nothing_has_followed_yet() -> None:
    parser, log = Parser(), Log()
    log.apply(parser.feed(b'2024-05-06T10:00:00.000Z [ERROR] vertex "acme_disk.a" error: no space\n'))
    assert log.runs == []
    log.apply(parser.preview()[1])
    assert [error.summary for error in log.runs[0].diagnostics.values()] == ["no space"]
