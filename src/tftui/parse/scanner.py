"""Finds the records that matter in one Terraform process's plain text.

Most lines are of no interest, and never reach Python: a single pattern, made of every rule, runs over a
whole block. Its last alternative takes a *gap*, a run of lines that start no record. A gap continues
the record above it, or is console text, or is a dump that lost its header.
"""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from tftui import limits
from tftui.parse import plugins
from tftui.parse.console import ConsoleReader
from tftui.parse.envelope import STAMPED, Clock
from tftui.parse.events import Event, Fold, Tick, Waits
from tftui.parse.loose_rows import LooseRows
from tftui.parse.messages import building, failures, process, ui_stream, walking
from tftui.parse.messages.rule import Body, Record, Rule

# The commonest lines that no rule wants, refused before any rule is tried.
_NOISE = (
    r"terraform\.contextPlugins|NodeAbstract|Attach[SD]|Forced|ModuleExp|states\.|ProviderTransformer: [^\"]"
    r"|AttachResourceConfigTransformer: attaching p|Resource (?:instance )?state"
)
_NOT_A_RECORD = r"(?!20\d\d[-/]\d\d[-/]\d\d[T ]\d\d:\d\d:\d\d[ .])"
_FIRST_STAMPED = re.compile(rf"\n{STAMPED.pattern}.*", re.ASCII)
_BODY_KEPT = limits.MIB

_PLUGIN_RULES = [Record(pattern, lambda: ()) for pattern in plugins.PATTERNS]
_RULES: list[Rule] = [
    *walking.RULES,
    *building.RULES,
    *process.RULES,
    *_PLUGIN_RULES,
    *failures.RULES,
    *ui_stream.RULES,
    failures.OTHER_ERROR,
]


def _compile() -> tuple[re.Pattern[str], dict[int, tuple[Rule, slice]]]:
    """An empty group ends each rule, so that `lastindex` tells which one matched."""
    by_last_group = {}
    groups = 2
    for rule in _RULES:
        own = len(re.findall(r"(?<!\\)\((?!\?)", rule.pattern))
        by_last_group[groups + own + 1] = rule, slice(groups + 1, groups + own + 1)
        groups += own + 1
    rules = "|".join(f"{rule.pattern}()" for rule in _RULES)
    record = rf"(20.{{17}}[^ \n]{{0,13}}+) \[([A-Z]{{3,5}}) ?\] ++(?!{_NOISE})(?:{rules})"
    gap = rf"{_NOT_A_RECORD}.*+(?:\n{_NOT_A_RECORD}.*+)*()"
    pattern = re.compile(rf"\n(?:{record}|{gap})", re.MULTILINE)
    assert pattern.groups == groups + 1
    return pattern, by_last_group


_SCAN, _RULE_OF = _compile()
_GROUPS_OF = {last: (1, *range(span.start, span.stop), 2) for last, (_, span) in _RULE_OF.items()}


@dataclass(slots=True)
class _OpenRecord:
    rule: Record
    line: int
    time: float
    level: str
    groups: Sequence[str]
    last_line: int
    pieces: list[str]
    numbers: list[Sequence[int]]
    size: int = 0
    taken_over: bool = False  # console text has begun below it


class Scanner:
    def __init__(self, out: list[Event]) -> None:
        self._out = out
        self._clock = Clock()
        self._time = 0.0
        self._open: _OpenRecord | None = None
        self._console = ConsoleReader(out)
        self._plugins = plugins.PluginReader(out)
        self._loose = LooseRows(out)
        self._in_gap = False
        self._idle_lines = 0  # since the last record or console message
        self._opening_records = 2  # still to come; an old version line ends in a space of its own
        self._padded = True  # as a copy from a terminal is, until the opening records show otherwise

    def feed(self, text: str, numbers: Sequence[int], *, cut: bool = False) -> None:
        """Take whole lines, each with a newline before it. `cut`: one last line, perhaps cut short."""
        while self._opening_records and (first := _FIRST_STAMPED.search(text)):
            # A scan ends with a `Tick`, so this dates a run with no banner, however the bytes are split.
            count = text.count("\n", 0, first.end())
            self._scan(text[: first.end()], numbers[:count], cut)
            self._opening_records -= 1
            self._padded = self._padded and first[0].endswith(" ")
            text, numbers = text[first.end() :], numbers[count:]
        if text:
            self._scan(text, numbers, cut)

    def _scan(self, text: str, numbers: Sequence[int], cut: bool) -> None:
        if self._padded:
            text = "\n".join([line.rstrip(" ") for line in text.split("\n")])
        append, count, seconds = self._out.append, text.count, self._clock.seconds
        index, position, next_index = -1, 0, 0
        last_stamp, time = "", 0.0
        for match in _SCAN.finditer(text):
            start = match.start()
            index += count("\n", position, start + 1)
            position = start + 1
            last_group = match.lastindex or 0
            if last_group not in _RULE_OF:
                if index != next_index:
                    self._record_started()
                self._note_time(text, start, numbers[index - 1])
                gap = match[0]
                next_index = index + gap.count("\n")
                self._gap(gap, numbers[index:next_index], cut)
                continue
            if self._open or self._in_gap:
                self._record_started()
            next_index = index + 1
            rule = _RULE_OF[last_group][0]
            stamp, *groups, level = match.group(*_GROUPS_OF[last_group])
            if stamp != last_stamp:
                last_stamp, time = stamp, seconds(stamp)
            line = numbers[index]
            if isinstance(rule, Record):
                self._open = _OpenRecord(rule, line, time, level, groups, line, [], [])
                if rule.holds == "nothing":
                    self._note_time(text, start, numbers[index - 1])  # it may open the next run
                    self._record_started()
            elif cut and not rule.survives_cut:
                continue
            elif rule is walking.WAITS:
                self._waits(match[0], numbers, index, time)
            else:
                if rule is process.BANNER:
                    self._end_process(text, start, numbers[index - 1])
                if event := rule.read(line, time, *groups):
                    append(event)
        if next_index < len(numbers):
            self._record_started()
        self._note_time(text, len(text), numbers[-1])

    def end(self, *, cut: bool) -> None:
        self._close_record(at_end=True, cut=cut)
        self._loose.close(cut=True)
        self._console.close(at_end=True)
        self._plugins.close()

    def _end_process(self, text: str, start: int, line: int) -> None:
        self._note_time(text, start, line)
        self._console.close()
        self._plugins.close()

    def _note_time(self, text: str, end: int, line: int) -> None:
        """Take the time from the line that ends at `end`, if it has one."""
        if end and (stamp := STAMPED.match(text, text.rfind("\n", 0, end) + 1)):
            self._time = self._clock.seconds(stamp[0]) or self._time
            self._out.append(Tick(line, self._time))

    def _waits(self, text: str, numbers: Sequence[int], index: int, time: float) -> None:
        lines = numbers[index : index + text.count("\n")]
        self._out.append(Waits(lines[0], time, text[1:], lines))
        self._fold(lines[0], lines[-1], len(lines), "waits")

    def _fold(self, first: int, last: int, count: int, kind: str) -> None:
        if last - first + 1 == count:  # else another unit's lines lie between
            self._out.append(Fold(first, 0.0, last, "dump" if kind == "dump" else "waits"))

    def _record_started(self) -> None:
        self._close_record()
        if self._in_gap:
            self._in_gap, self._idle_lines = False, 0
            self._loose.close()
            self._console.record_started()

    def _gap(self, text: str, numbers: Sequence[int], cut: bool) -> None:
        self._in_gap = True
        record = self._open
        if record and record.rule.holds == "dump":
            record.pieces.append(text)
            record.numbers.append(numbers)
            record.last_line = numbers[-1]
            record.size += len(text)
            if record.size > limits.DUMP_BYTES:
                raise limits.LimitExceeded(f"a graph dump is larger than {limits.DUMP_BYTES >> 20} MiB")
            return
        in_body = record is not None and record.rule in _PLUGIN_RULES and plugins.holds_http(record.groups[1])
        console, time, told = self._console, self._time, len(self._out)
        for line, row in zip(numbers, text[1:].split("\n"), strict=True):
            if not (record and row.startswith(("  |", "   ")) and not console.busy):
                if not console.busy and self._loose.take(row, line, time, cut=cut):
                    continue
                if console.take(row, line, time, in_body=in_body, cut=cut):
                    if record and not row[:1].islower():
                        record.taken_over = True
                    continue
            if record and not record.taken_over:
                record.last_line = line
                if record.size < _BODY_KEPT or row.startswith("   "):
                    record.pieces.append("\n" + row)
                record.size += len(row) + 1
        self._idle_lines = self._idle_lines + len(numbers) if len(self._out) == told else 0
        if self._idle_lines > (most := 5 * limits.PREAMBLE_LINES):
            raise limits.LimitExceeded(f"more than {most:,} lines in a row have nothing of Terraform's")

    def _close_record(self, *, at_end: bool = False, cut: bool = False) -> None:
        record, self._open = self._open, None
        if record is None:
            return
        text = "".join(record.pieces)
        if record.rule in _PLUGIN_RULES:
            plugin, first = record.groups
            self._plugins.take(record.line, record.time, record.last_line, record.level, plugin, first + text)
            return
        body = Body(text + "\n" if at_end and not cut else text, record.last_line, at_end)
        self._out += record.rule.read(record.line, record.time, *record.groups, body)
        if record.numbers:
            self._fold(record.line, record.last_line, 1 + sum(map(len, record.numbers)), "dump")
            if ": " in text:  # console text has landed in the dump, or follows it
                lines = (line for numbers in record.numbers for line in numbers)
                for line, row in zip(lines, text[1:].split("\n"), strict=True):
                    self._console.take(row, line, record.time)
