"""A plain log, rewritten in the other forms that tftui reads."""

import gzip
import json
import re
import shutil
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Literal, TextIO

_RECORD = re.compile(r"(\d{4}-\d\d-\d\dT[\d:]{8}\.\d{3})(Z|[-+]\d\d):?(\d\d)? \[([A-Z]+)\] +")
_PLUGIN = re.compile(r"(provider(?:\.[^:\s]+)?): ")
_FIRST_FIELD = re.compile(r":(?: |\n  )(?=[\w@.-]+=)")
_FIELD = re.compile(r'\s*([\w@.-]+)=(?:("(?:[^"\\\n]++|\\.)*+")|((?:\n  \| .*)+)|(\S*))\s*')


def _open(path: Path, mode: Literal["r", "w"]) -> TextIO:
    return open(path, mode, encoding="utf-8", errors="surrogateescape", newline="\n")


def gzipped(log: Path, out: Path) -> None:
    with log.open("rb") as plain, gzip.open(out, "wb", compresslevel=6) as packed:
        shutil.copyfileobj(plain, packed)


def ci_wrapped(log: Path, out: Path) -> None:
    """As GitHub Actions stores it, with a time of its own before every line."""
    stamp = "2026-01-01T00:00:00.000"
    with _open(log, "r") as plain, _open(out, "w") as wrapped:
        for line in plain:
            if start := _RECORD.match(line):
                stamp = start[1]
            wrapped.write(f"{stamp}0000Z {line}")


def as_json(log: Path, out: Path) -> None:
    """As `TF_LOG=json` writes it: an object a record, and a plugin's fields as keys."""
    with _open(log, "r") as plain, _open(out, "w") as converted:
        for text in _records(plain):
            if start := _RECORD.match(text):
                clock, zone, minutes, level = start.groups()
                stamp = f"{clock}000{zone}{f':{minutes}' if minutes else ''}"
                entry = {"@level": level.lower(), "@timestamp": stamp, **_message(text[start.end() : -1])}
                text = json.dumps(entry, sort_keys=True, separators=(",", ":")) + "\n"
            converted.write(text)


def _records(lines: TextIO) -> Iterator[str]:
    held: list[str] = []
    for line in lines:
        if held and _RECORD.match(line):
            yield "".join(held)
            held = []
        held.append(line if line.endswith("\n") else line + "\n")
    yield "".join(held)


def _message(text: str) -> dict[str, str]:
    plugin = _PLUGIN.match(text)
    if not plugin:
        return {"@message": text}
    entry = {"@module": plugin[1], "@message": text[plugin.end() :]}
    if first := _FIRST_FIELD.search(text, plugin.end()):
        fields, at = {}, first.end()
        while field := _FIELD.match(text, at):
            key, quoted, block, bare = field.groups()
            fields[key] = _unquote(quoted) if quoted else block.replace("\n  | ", "\n")[1:] if block else bare
            at = field.end()
        if at == len(text):
            entry |= {"@message": text[plugin.end() : first.start()], **fields}
    return entry


def _unquote(quoted: str) -> str:
    try:
        return str(json.loads(quoted))
    except ValueError:  # an escape that Go has and JSON lacks
        return quoted[1:-1]


FORMS: dict[str, Callable[[Path, Path], None]] = {
    "JSON": as_json,
    "gzipped": gzipped,
    "CI-wrapped": ci_wrapped,
}
