"""What CI systems, container runtimes and web pages put around every line.

A few wrappers quote or end the line, and are known by name. Any other is a prefix, learnt from where
the first piece of Terraform's own text starts.
"""

import copy
import re
from collections.abc import Callable
from typing import NamedTuple

from tftui import limits
from tftui.parse import console, json_lines, terragrunt
from tftui.parse.envelope import RECORD
from tftui.parse.names import QUOTED, unquote


class Peeled(NamedTuple):
    text: str
    continues: bool = False  # it is the rest of the line above
    unfinished: bool = False  # the line below is its rest
    may_be_continued: bool = False


Layer = Callable[[str], str | Peeled | None]

_ISO = r"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d(?:\.\d+)?(?:Z|[-+]\d\d:?\d\d)"
_TIMESTAMP = re.compile(
    rf"(?:[^\t]{{1,200}}+\t[^\t]{{1,200}}+\t)?\ufeff?(?:{_ISO}|\[{_ISO}\])"
    r"(?: [0-9a-f]{2}[OE]([+ ]|$)| std(?:out|err) (?:(P)|F)(?: |$)| |$)"
)
_LOGRUS = re.compile(
    rf'(?:time="[^"]{{1,60}}" )?level=\w+ msg=(?:"({QUOTED})|([^"\s]*+)$)|(?:time="[^"]{{1,60}}" )?level=\w+$'
)
_SECTION = re.compile(r"(?:section_(?:start|end):\d+:[^\r]{0,200}+\r)+")

_WRAPPER_START = rf'(?:time="[^"]{{1,60}}" )?level=\w+ msg=|\{{"log":"|{terragrunt.START}'
_RECORD_START = re.compile(rf"{RECORD.pattern}|\{{ ?\"@(?:level|caller)\"")
_CONSOLE_START = re.compile(
    rf"{console.PROGRESS.pattern}|{console.STAGE.pattern}|{console.VERSION.pattern}|╷$|│ (?:Error|Warning): "
    r"|Acquiring state lock"
)
_INNER_START = re.compile(rf"{_RECORD_START.pattern}|(?<!\S)(?:{_WRAPPER_START}|{_CONSOLE_START.pattern})")
_WEAK_START = re.compile(r"(?<=\s)(?:Error: |panic: |Stack trace from the )")
_SURELY_A_PREFIX = re.compile(r"\d\d:\d\d.*[^│|] $|\w +\| $|^\[.*\] $")
_PREFIX_REACH = 700
_MOST_PREFIXES = 16


def _timestamp(text: str) -> str | Peeled | None:
    if not (stamp := _TIMESTAMP.match(text)):
        return None
    rest = text[stamp.end() :]
    return Peeled(rest, stamp[1] == "+", bool(stamp[2]), stamp[1] is not None) if stamp.lastindex else rest


def _logrus(text: str) -> str | None:
    entry = _LOGRUS.match(text)
    return entry and unquote(entry[1] or entry[2] or "").removesuffix("\n")


def _docker_json(text: str) -> Peeled | None:
    entry = json_lines.load(text) if text.startswith('{"log":') else None
    if entry is None:
        return None
    log = str(entry["log"])
    return Peeled(log.removesuffix("\n"), unfinished=not log.endswith("\n"))


def _web_table(text: str) -> str | None:
    if text.startswith("| ") and text.endswith(" |"):
        return text[2:-2].removesuffix(" |").removesuffix("|")
    return None


def _gitlab_section(text: str) -> str | None:
    section = _SECTION.match(text)
    return section and text[section.end() :]


_KNOWN: tuple[Layer, ...] = (_timestamp, _logrus, _docker_json, _web_table, _gitlab_section)


class _Prefix:
    """Matches prefixes of the same shape as the one that it was made from."""

    def __init__(self, sample: str) -> None:
        body = sample.rstrip(" \t")
        varies = any(character.isdigit() for character in body) or body.endswith("|")

        def shape(token: re.Match[str]) -> str:
            return " ++" if token[1] else r"[\w-]++" if token[2] and varies else re.escape(token[0])

        indent = " *+" if varies else ""
        pattern = re.sub(r"( +)|([\w-]+)|.", shape, body.lstrip(" ") if varies else body)
        if sample == body:  # nothing separates it from the text, so its last word must not swallow any
            pattern = re.sub(
                r"\[\\w-\]\+\+$", lambda _: r"\w{%d}" % len(re.findall(r"\w*$", body)[0]), pattern
            )
        self.pattern = re.compile(rf"{indent}{pattern}(?:{re.escape(sample[len(body) :])}|\s*+$)")

    def __call__(self, text: str) -> str | None:
        prefix = self.pattern.match(text)
        return prefix and text[prefix.end() :]


class Wrappers:
    def __init__(self) -> None:
        self._layers: list[Layer] = []
        self._prefixes: list[_Prefix] = []
        self._settled = False  # `_layers` have led to a record
        self._bare_records = 0
        self.splits_lines = False  # a wrapper that splits long lines has been seen
        self.continues = self.unfinished = False

    @property
    def absent(self) -> bool:
        """Whether the log has shown that it is not wrapped."""
        return self._bare_records >= 2

    def fresh(self) -> "Wrappers":
        """A copy for reading a line out of turn, which leaves this one as it is."""
        twin = copy.copy(self)
        twin._prefixes = self._prefixes[:]
        return twin

    def peel(self, line: str) -> str:
        """The line as Terraform wrote it. Sets `continues` and `unfinished` for it."""
        self.continues = self.unfinished = False
        if self._bare_records >= 2:
            return line
        if _RECORD_START.match(line):
            self._bare_records += not self._settled or not self._layers
            return line
        if self._settled:
            text = line
            for layer in self._layers:
                if (peeled := layer(text)) is None:
                    break
                text = peeled if isinstance(peeled, str) else self._note(peeled)
            else:
                return text
        return self._discover(line)

    def _note(self, peeled: Peeled) -> str:
        self.splits_lines |= peeled.continues or peeled.unfinished or peeled.may_be_continued
        self.continues |= peeled.continues
        self.unfinished |= peeled.unfinished
        return peeled.text

    def _discover(self, text: str) -> str:
        layers: list[Layer] = []
        while not (_RECORD_START.match(text) or terragrunt.LINE_START.match(text)):
            found = None if _CONSOLE_START.match(text) else self._next_layer(text, layers)
            if found is None:
                return text
            if len(layers) == limits.WRAPPER_DEPTH:
                raise limits.LimitExceeded(f"wrappers are nested more than {limits.WRAPPER_DEPTH} deep")
            layers.append(found[0])
            text = found[1] if isinstance(found[1], str) else self._note(found[1])
        self._layers, self._settled = layers, True
        self._bare_records = 0
        return text

    def _next_layer(self, text: str, outer: list[Layer]) -> tuple[Layer, str | Peeled] | None:
        for layer in (*_KNOWN, *(prefix for prefix in self._prefixes if prefix not in outer)):
            if (peeled := layer(text)) is not None:
                return layer, peeled
        head = text[:_PREFIX_REACH]
        start = _INNER_START.search(head)
        if (
            not start
            and (start := _WEAK_START.search(head))
            and not _SURELY_A_PREFIX.search(head[: start.start()])
        ):
            return None
        sample = head[: start.start()] if start else ""
        # A provisioner's output, or the text of an error, may quote another Terraform.
        if not sample or "-exec): " in sample or "│" in sample or console.PROGRESS.match(sample):
            return None
        prefix = _Prefix(sample)
        self._prefixes = [prefix, *self._prefixes[: _MOST_PREFIXES - 1]]
        return prefix, text[len(sample) :]
