"""A walk as a Gantt chart, and its critical path."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from functools import partial

from tftui.analysis.timing import WalkTiming
from tftui.analysis.work import Work
from tftui.model.address import address_of
from tftui.text import counted, duration
from tftui.tui.line import Line, Span
from tftui.tui.palette import glyph, state_style
from tftui.tui.panes.pane import Row
from tftui.tui.timeline.gantt import Chart
from tftui.tui.timeline.view import ROOMY, WIDE, Entry, View


class WalkRows:
    def __init__(self, view: View) -> None:
        self._view = view
        self._namesakes: dict[str, set[str]] = defaultdict(set)

    def rows(self, walk: WalkTiming, parent: Hashable) -> Iterator[Row]:
        graph, depth = walk.graph, int(parent is not None)
        key, selects = ("walk", graph), {"graph": graph, "step": None}
        status: list[Span] = [
            (counted(len(walk.work), "resource"), "dim"),
            (f" {duration(walk.seconds):>5}", ""),
        ]
        line = graph.walk.line if graph and graph.walk else None
        yield self._view.fold(
            key,
            parent,
            depth,
            "walk",
            lambda: status,
            {**selects, "topic": "graph" if graph else "run"},
            line,
        )
        if not self._view.is_open(key):
            return
        if self._view.width >= ROOMY:
            if walk.slot_verdict:
                yield from self._view.text(walk.slot_verdict, "yellow", key)
            for name, part in (
                ("░ queued ▇ work * critical" if self._view.width >= WIDE else "░ queue ▇ work", Chart.axis),
                (f"busy slots, of {walk.slots}", Chart.slots),
            ):
                yield Row(Entry(partial(self._strip_line, walk, name, part), parent=key), selectable=False)
        critical = set(walk.critical)
        by_time = (
            (lambda w: -(w.seconds(walk.end) or 0))
            if self._view.slowest_first
            else (lambda w: walk.end + 1 if w.began is None else w.began)
        )
        seen: set[str] = set()
        for work in walk.work:
            self._namesakes[address_of(work.address).local.partition(".")[2]].add(work.address)
        for work in sorted(walk.work, key=by_time):
            entry = Entry(
                partial(self._bar_line, walk, work, work in critical),
                {**selects, "address": work.address},
                key,
                work=work,
            )
            yield Row(
                entry, ("bar", graph, work.vertex if work.address in seen else work.address), work.began_line
            )
            seen.add(work.address)
        if len(walk.critical) > 1 or walk.slot_verdict:
            key = "critical", graph
            yield self._view.fold(
                key,
                parent,
                depth,
                "critical path",
                lambda: [("wait   work", "dim")],
                {**selects, "topic": "graph"},
            )
            for work in walk.critical if self._view.is_open(key) else ():
                times = f"{duration(work.queued(walk.end)):>6} {duration(work.seconds(walk.end) or 0):>6}"
                draw = partial(Line, [("    * ", "bold")], (self._short_name(work), ""), right=[(times, "")])
                yield Row(
                    Entry(draw, {**selects, "address": work.address}, key),
                    ("link", work.line),
                    work.began_line,
                )

    def _chart(self, walk: WalkTiming) -> Chart:
        columns = max(
            4,
            round(
                self._view.width
                * (0.5 if self._view.width >= WIDE else 0.36 if self._view.width >= ROOMY else 0.27)
            ),
        )
        return Chart(
            walk,
            self._view.window,
            columns,
            self._view.session.drift if any(w.is_open for w in walk.work[-200:]) else 0,
        )

    def _strip_line(self, walk: WalkTiming, name: str, part: Callable[[Chart], list[Span]]) -> Line:
        return Line(after=[(f"    {name}", "dim")], right=[*part(self._chart(walk)), (" " * 6, "")])

    def _bar_line(self, walk: WalkTiming, work: Work, critical: bool) -> Line:
        resource = self._view.session.diagnosis.resources.get(work.address)
        latest = self._view.session.diagnosis.work.by_address[work.address][-1].walk is work.walk
        state = (
            "done"
            if not work.is_open
            else "queued"
            if work.began is None
            else "running"
            if work.watched
            else "started"
        )
        if (
            resource
            and latest
            and (resource.status == "failed" or (work.is_open and resource.status == "done"))
        ):
            state = resource.status
        chart = self._chart(walk)
        seconds = work.seconds(chart.now) if state != "failed" or not work.is_open else None
        took = (
            ""
            if seconds is None
            else duration(int(seconds) if state == "running" and seconds > 1 else seconds)
        )
        roomy = self._view.width >= ROOMY
        style = "yellow" if critical and state == "done" else state_style(state)
        lead = [("  " if roomy else " ", ""), ("* " if critical else "  ", "bold"), glyph(state)]
        name = (self._short_name(work), "bold" if critical else "")
        return Line(lead, name, right=[*chart.bar(work, style), (f"{took:>6}", "")])

    def _short_name(self, work: Work) -> str:
        """In a narrow pane, the least that tells it from the others."""
        address = address_of(work.vertex)
        name = address.local.partition(".")[2]
        if self._view.width >= WIDE:
            return work.vertex
        if len(self._namesakes[name]) > 1:
            same_type = len({address_of(other).local for other in self._namesakes[name]}) == 1
            name = (
                f"{address.module.rpartition('module.')[2]}.{name}".lstrip(".")
                if same_type
                else address.local
            )
        return f"{name} {address.suffix}".strip()
