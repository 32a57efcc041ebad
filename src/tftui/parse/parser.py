"""The incremental parser. The events are the same however the bytes are split."""

import codecs
import copy
import re
from collections.abc import Iterable

from tftui.parse.envelope import STAMP, check_line_length
from tftui.parse.events import Event, Provisional, Revisable, UnitChanged
from tftui.parse.scanner import Scanner
from tftui.parse.unwrap import Block, Unwrapper

_TERRAFORM = re.compile(r"[Tt]erraform|TERRAFORM|[Tt]ofu|OPENTOFU|\wTransformer: |dag/walk: |\] vertex [\"']")
_ANY_RECORD = re.compile(rf"\n{STAMP} \[")
_FIRST_LINES = ("0000/00/00 00:00:00 [INFO] ", "0000-00-00T00:00:00.000", '{"@level":"')


def _as_windows_1252(error: UnicodeError) -> tuple[str, int]:
    assert isinstance(error, UnicodeDecodeError)
    return error.object[error.start : error.end].decode("cp1252", "replace"), error.end


codecs.register_error("tftui.cp1252", _as_windows_1252)


def decode(data: bytes) -> str:
    """UTF-8, with any other byte read as Windows-1252."""
    return data.decode("utf-8", "tftui.cp1252")


class Parser:
    def __init__(self) -> None:
        self.unwrapper = Unwrapper()
        self.lines = 0
        self.cut = False  # the input ended in the middle of a line
        self.names_terraform = False
        self.has_records = False
        self._out: list[Event] = []
        self._scanners: dict[str | None, Scanner] = {}
        self._unfinished = bytearray()

    def feed(self, data: bytes) -> list[Event]:
        end = data.rfind(b"\n")
        if end < 0:
            self._unfinished += data
            check_line_length(self.lines + 1, len(self._unfinished))
            return []
        whole = b"".join((b"\n", self._unfinished, memoryview(data)[:end]))
        self._unfinished = bytearray(data[end + 1 :])
        self._take_lines(whole)
        return self._drain()

    def end(self) -> list[Event]:
        self.cut = bool(self._unfinished.strip())
        if self._unfinished:
            if self.lines == 0 and _begins_a_log(decode(bytes(self._unfinished[:40]))):
                self.names_terraform = self.has_records = True
            self._take_lines(b"\n" + self._unfinished)
            self._unfinished = bytearray()
        self._scan(self.unwrapper.end())
        for unit, scanner in self._scanners.items():
            self._out.append(UnitChanged(0, 0.0, unit))
            scanner.end(cut=self.cut)
        return self._drain()

    def preview(self) -> tuple["Parser", list[Event]]:
        """The parser and the events that `end` would give, as far as later events can correct them."""
        twin = copy.deepcopy(self)
        return twin, [Provisional(0, 0.0, [event for event in twin.end() if isinstance(event, Revisable)])]

    def _take_lines(self, data: bytes) -> None:
        text = decode(data)
        if self.lines == 0:
            text = text.replace("\n\ufeff", "\n", 1)
        first_line = self.lines + 1
        count = text.count("\n")
        self.lines += count
        self._scan(self.unwrapper.feed(text, range(first_line, first_line + count)))

    def _scan(self, blocks: Iterable[Block]) -> None:
        for unit, text, numbers in blocks:
            self.names_terraform = self.names_terraform or bool(_TERRAFORM.search(text))
            self.has_records = self.has_records or bool(_ANY_RECORD.search(text))
            scanner = self._scanners.get(unit) or self._scanners.setdefault(unit, Scanner(self._out))
            self._out.append(UnitChanged(0, 0.0, unit))
            if self.cut and numbers[-1] == self.lines:
                last = text.rfind("\n")
                if last:
                    scanner.feed(text[:last], numbers[:-1])
                scanner.feed(text[last:], numbers[-1:], cut=True)
            else:
                scanner.feed(text, numbers)

    def _drain(self) -> list[Event]:
        events = self._out[:]
        self._out.clear()
        return events


def _begins_a_log(text: str) -> bool:
    shape = re.sub(r"\d", "0", text)
    return any(shape.startswith(first) or first.startswith(shape) for first in _FIRST_LINES)
