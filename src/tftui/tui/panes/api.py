"""The HTTP calls that providers logged."""

from collections import defaultdict
from collections.abc import Hashable, Iterator
from functools import partial
from typing import TYPE_CHECKING

from tftui.analysis.calls import HttpCall
from tftui.text import counted, duration
from tftui.tui.line import Line, Span, crop, shorten, text_line
from tftui.tui.pages.page import Link
from tftui.tui.panes.pane import ListPane, Row

if TYPE_CHECKING:
    from tftui.tui.app import Explorer

_ORDERS = ("trouble first", "slowest first", "by operation")


class ApiCalls(ListPane):
    heading = "6 API calls"

    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self._order = 0
        self._open: frozenset[str] = frozenset()

    def basis(self) -> Hashable:
        return self.session.diagnosis, self._order, self._open

    def sync(self) -> None:
        super().sync()
        if self.row and not self.row.selectable:
            self.cursor = next((index for index, row in enumerate(self.rows) if row.selectable), 0)

    def build(self) -> list[Row]:
        calls = self.session.diagnosis.calls.http
        if _ORDERS[self._order] == "by operation":
            return list(self._by_operation(calls))
        if _ORDERS[self._order] == "slowest first":
            return [self._row(call) for call in sorted(calls, key=lambda call: -(call.seconds or 0))]
        trouble = sorted((call for call in calls if call.is_trouble), key=lambda call: not call.last.failed)
        rows = [_heading("refused or retried", len(trouble))] if trouble else []
        for call in trouble:
            style = "red" if call.last.failed else "yellow"
            story = Line(
                [_mark(call)],
                (call.request.operation, "bold"),
                [("  ", ""), (call.story, style)],
                keep_after=True,
            )
            owner = (call.address or "no resource that the log shows", "")
            rows.append(Link(story, ("trouble", call.request.line), call.request.line, target=call))
            rows.append(
                Row(
                    Line(
                        [("    for ", "dim")], owner, [(" (a guess)" * call.guessed, "dim")], keep_after=True
                    ),
                    selectable=False,
                )
            )
        return (
            [
                *rows,
                _heading("in all, in order; ? marks a guessed resource", len(calls)),
                *map(self._row, calls),
            ]
            if calls
            else []
        )

    def _by_operation(self, calls: list[HttpCall]) -> Iterator[Row]:
        groups: dict[str, list[HttpCall]] = defaultdict(list)
        for call in calls:
            groups[call.request.operation].append(call)
        totals = {name: [call.seconds or 0 for call in group] for name, group in groups.items()}
        if groups:
            columns = [(f"{'calls':>7}{'total':>8}{'slowest':>9}", "dim")]
            yield Row(
                Line(after=[("Operations", "bold"), ("  y copies the list", "dim")], right=columns),
                selectable=False,
            )
        for name in sorted(groups, key=lambda name: -sum(totals[name])):
            figures = (
                f"{len(groups[name]):>7,}{duration(sum(totals[name])):>8}{duration(max(totals[name])):>9}"
            )
            arrow: Span = ("▾ " if name in self._open else "▸ ", "dim")
            yield Row(Line([arrow], (name, ""), right=[(figures, "")]), name, groups[name][0].request.line)
            if name in self._open:
                yield from map(self._row, groups[name])

    def _row(self, call: HttpCall) -> Row:
        return Link(partial(self._line, call), call.request.line, call.request.line, target=call)

    def _line(self, call: HttpCall) -> Line:
        room = self.text_width * 3 // 8
        owner = shorten((call.address or "") + " ?" * (call.guessed and call.address is not None), room)
        tries = f"×{len(call.attempts)}" if call.attempts[1:] else ""
        took = "" if call.seconds is None else duration(call.seconds)
        status: Span = (f"{tries} {call.last.status or '-':>3}", "red" if call.last.failed else "")
        method = (
            f"{call.request.method} " if self.text_width > 100 and " " not in call.request.operation else ""
        )
        right = [status, (f"{took:>7}  ", ""), *crop([(owner, "dim")], room)]
        return Line([_mark(call), (method, "dim")], (call.request.operation, ""), right=right)

    def captions(self) -> tuple[str, str]:
        calls = self.session.diagnosis.calls.http
        return (
            f"{counted(len(calls), 'call')} · {_ORDERS[self._order]}" if calls else "",
            self.position(),
        )

    def why_empty(self) -> str:
        detailed = self.session.diagnosis.run.plugin_starts or any(
            g.announced for g in self.session.diagnosis.run.graphs
        )
        advice = "" if detailed else " Those that can need TF_LOG=DEBUG or TRACE."
        return f"No provider logged an HTTP call in this run.{advice}"

    def _call(self) -> HttpCall | None:
        return (
            self.row.target if isinstance(self.row, Link) and isinstance(self.row.target, HttpCall) else None
        )

    def chosen(self, row: Row) -> None:
        self.session.following = False
        if (call := self._call()) and call.address:
            self.session.select(address=call.address)

    def to_copy(self) -> str:
        if _ORDERS[self._order] == "by operation":
            return "\n".join(sorted({call.request.operation for call in self.session.diagnosis.calls.http}))
        call = self._call()
        return f"{call.request.operation} {call.story} {call.address or ''}".strip() if call else ""

    def do_open(self) -> None:
        if call := self._call():
            self.explorer.actions.show_exchange(call)
        elif self.row and isinstance(self.row.key, str):
            self._open ^= {self.row.key}

    def do_sort(self) -> None:
        self._order = (self._order + 1) % len(_ORDERS)
        self.rows, self.cursor, self.top = [], 0, 0

    def do_inspect(self) -> None:
        call = self._call()
        self.explorer.actions.inspect(
            call.address if call else None, "The log does not show a resource for this call."
        )


def _heading(text: str, count: int) -> Row:
    return Row(text_line(f"{count:,} {text}", "bold"), selectable=False)


def _mark(call: HttpCall) -> Span:
    return (
        ("✗ ", "bold red") if call.last.failed else ("↻ ", "bold yellow") if call.is_trouble else ("  ", "")
    )
