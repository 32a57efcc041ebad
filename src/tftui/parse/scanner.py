"""Finds the records that matter in one Terraform process's plain text.

Most lines are of no interest, and never reach Python: a single pattern, made of every rule, runs over a
whole block. Its last alternative takes a *gap*, a run of lines that start no record. A gap continues
the record above it, or is console text, or is a dump that lost its header.
"""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tftui import limits
from tftui.parse import plugins
from tftui.parse.console import ConsoleReader
from tftui.parse.envelope import STAMPED, Clock
from tftui.parse.events import Event, Fold, Tick
from tftui.parse.loose_rows import LooseRows
from tftui.parse.messages import building, failures, process, ui_stream, walking
from tftui.parse.messages.rule import Body, Burst, Line, Record, Rule

# The commonest lines that no rule wants, refused before any rule is tried.
_NOISE = "|".join(
    (
        r"terraform\.contextPlugins|NodeAbstract|Attach[SD]|Forced|ModuleExp|states\.|Re-validating|checkPlanned",
        r"Resource(?:Count| state| instance state)|statemgr\.Filesystem: [^u]|readResourceInstanceState: no",
        r'ProviderTransformer: [^"]|vertex "[^"\n]*+": (?:belongs|does not|expanding|entering|dynamic)',
        r"provider\.[^:\s]++: (?:Call(?:ing|ed) downstream|Sending request down|Served req|setting endp)",
    )
)
_NOT_A_RECORD = r"(?!20\d\d[-/]..[-/]..[T ]..:..:..[ .])"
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


def _compile() -> tuple[
    re.Pattern[str], dict[int, tuple[Rule, tuple[int, ...], Callable[..., Event] | None]]
]:
    """An empty group ends each rule, so that `lastindex` tells which one matched.

    By that group: the rule, its own groups, and its `read` if it needs no more than a call to that.
    """
    by_last_group = {}
    groups = 1
    for rule in _RULES:
        own = len(re.findall(r"(?<!\\)\((?!\?)", rule.pattern))
        plain = rule.read if isinstance(rule, Line) and rule is not process.BANNER else None
        by_last_group[groups + own + 1] = rule, tuple(range(groups + 1, groups + own + 1)), plain
        groups += own + 1
    rules = "|".join(f"{rule.pattern}()" for rule in _RULES)
    record = rf"(20.{{17}}[^ ]{{0,13}}+) \[[A-Z]{{3,5}}+ ?+\] ++(?!{_NOISE})(?:{rules})"
    gap = rf"{_NOT_A_RECORD}.*+(?:\n{_NOT_A_RECORD}.*+)*()"
    pattern = re.compile(rf"\n(?:{record}|{gap})", re.MULTILINE)
    assert pattern.groups == groups + 1
    return pattern, by_last_group


_SCAN, _RULE_OF = _compile()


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
        """The hot loop: what is done here is done for each record that matters."""
        append, count, seconds, rule_of = self._out.append, text.count, self._clock.seconds, _RULE_OF.get
        index, position, next_index = -1, 0, 0
        last_stamp, time = "", 0.0
        for match in _SCAN.finditer(text):
            end = match.start() + 1
            index += count("\n", position, end)
            position = end
            found = rule_of(match.lastindex or 0)
            if found is None:
                if index != next_index:
                    self._record_started()
                self._note_time(text, end - 1, numbers[index - 1])
                gap = match[0]
                next_index = index + gap.count("\n")
                self._gap(gap, numbers[index:next_index], cut)
                index, position = next_index - 1, match.end()
                continue
            if self._open or self._in_gap:
                self._record_started()
            next_index = index + 1
            rule, own, plain = found
            if (stamp := match[1]) != last_stamp:
                last_stamp, time = stamp, seconds(stamp)
            groups = match.group(*own) if len(own) > 1 else (match[own[0]],) if own else ()
            if plain and not cut:
                append(plain(numbers[index], time, *groups))
            elif isinstance(rule, Record):
                line = numbers[index]
                level = text[match.end(1) + 2 : text.find("]", end)].rstrip()
                self._open = _OpenRecord(rule, line, time, level, groups, line, [], [])
                if rule.holds == "nothing":
                    self._note_time(text, end - 1, numbers[index - 1])  # it may open the next run
                    self._record_started()
            elif isinstance(rule, Burst):
                burst = match[0]
                next_index = index + burst.count("\n")
                self._out += () if cut else rule.read(numbers[index:next_index], time, burst)
                index, position = next_index - 1, match.end()
            elif rule.survives_cut or not cut:
                if rule is process.BANNER:
                    self._end_process(text, end - 1, numbers[index - 1])
                append(rule.read(numbers[index], time, *groups))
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
            if record.last_line - record.line == sum(
                map(len, record.numbers)
            ):  # no other unit's lines between
                self._out.append(Fold(record.line, 0.0, record.last_line, "dump"))
            if ": " in text:  # console text has landed in the dump, or follows it
                lines = (line for numbers in record.numbers for line in numbers)
                for line, row in zip(lines, text[1:].split("\n"), strict=True):
                    self._console.take(row, line, record.time)
