"""Runs, their graphs, each graph's build steps and its walk, and where the rest of the time went."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import TYPE_CHECKING, Any

from tftui.analysis import timing, verdict
from tftui.analysis.diagnosis import Diagnosis
from tftui.analysis.graphs import is_complete, is_torn
from tftui.analysis.steps import MINOR_GRAPHS, changing_steps, step_change
from tftui.analysis.timing import WalkTiming
from tftui.analysis.work import Work
from tftui.model.address import address_of
from tftui.model.graph import Graph
from tftui.text import counted, duration
from tftui.tui.line import Line, Span, wrap
from tftui.tui.palette import OUTCOMES, glyph, state_style
from tftui.tui.panes.gantt import Chart, Window
from tftui.tui.panes.pane import ListPane, Row

if TYPE_CHECKING:
    from tftui.tui.app import Explorer

_ROOMY = 44


@dataclass(slots=True)
class Entry:
    draw: Callable[[], Line]
    selects: dict[str, Any] = field(default_factory=dict)
    parent: Hashable = None
    folds: bool = False
    work: Work | None = None


class Timeline(ListPane):
    heading = "2 Timeline"

    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self._open: dict[Hashable, bool] = {}  # where it differs from the default
        self._slowest_first = False
        self._window = Window()
        self._shown: tuple[object, ...] = ()
        self._namesakes: dict[str, set[str]] = defaultdict(set)

    def basis(self) -> Hashable:
        session = self.session
        folds = frozenset(self._open.items())
        runs = len(session.snapshot.diagnoses)
        return session.diagnosis, runs, folds, session.plumbing, self._slowest_first, self.text_width

    def sync(self) -> None:
        chosen = self.session.selection
        where = chosen.run, chosen.graph, chosen.step, chosen.address
        moved = where != self._shown
        if moved:
            if self.session.following:
                self._open = {}
            self._open["graph", chosen.graph] = True
            if chosen.step is not None:
                self._open["build", chosen.graph] = True
        super().sync()
        if moved:
            keys = [
                ("step", chosen.graph, chosen.step),
                ("bar", chosen.graph, chosen.address),
                ("bar", None, chosen.address),
            ]
            if not any(self.go_to(key) for key in keys) and (
                self.session.following or chosen.graph not in self._shown
            ):
                self.go_to(("graph", chosen.graph))
            self._shown = where

    # Rows

    def build(self) -> list[Row]:
        diagnoses, rows = self.session.snapshot.diagnoses, []
        for number, diagnosis in enumerate(diagnoses, 1):
            if len(diagnoses) > 1:
                entry = Entry(partial(self._run_line, number, diagnosis), {"diagnosis": diagnosis})
                rows.append(Row(entry, ("run", diagnosis.run), diagnosis.run.line))
            if diagnosis is self.session.diagnosis:
                rows += self._run_rows(diagnosis)
        return rows

    def _run_rows(self, diagnosis: Diagnosis) -> Iterator[Row]:
        graphs = diagnosis.run.graphs[:]
        for graph in graphs:
            if (
                self.session.plumbing
                or graph.name not in MINOR_GRAPHS
                or graph is self.session.selection.graph
            ):
                yield from self._graph_rows(diagnosis, graph)
        if diagnosis.work.all and not any(graph.walk for graph in graphs):
            yield from self._walk_rows(diagnosis.timing(None), None)
        if diagnosis.run.graphs and diagnosis.run.start and not self.session.snapshot.loading:
            key = "time", diagnosis.run
            yield self._fold(key, None, 0, "other time", lambda: [], {"topic": "run"})
            if self._is_open(key):
                yield from self._time_rows(diagnosis, key)

    def _is_open(self, key: Hashable) -> bool:
        return self._open.get(key, isinstance(key, tuple) and key[0] in ("walk", "critical"))

    def _fold(
        self,
        key: Hashable,
        parent: Hashable,
        depth: int,
        name: str,
        right: Callable[[], list[Span]],
        selects: dict[str, Any],
        line: int | None = None,
    ) -> Row:
        lead = [("  " * depth + ("▾ " if self._is_open(key) else "▸ "), "dim")]
        entry = Entry(
            lambda: Line(lead, (name, "" if depth else "bold"), right=right()), selects, parent, folds=True
        )
        return Row(entry, key, line)

    def _text(self, text: str, style: str, parent: Hashable, depth: int = 2) -> Iterator[Row]:
        for part in wrap(text, self.text_width - 2 * depth):
            yield Row(
                Entry(partial(Line, after=[("  " * depth + part, style)]), parent=parent), selectable=False
            )

    def _graph_rows(self, diagnosis: Diagnosis, graph: Graph) -> Iterator[Row]:
        key, selects = ("graph", graph), {"graph": graph, "step": None, "topic": "graph"}
        yield self._fold(
            key, None, 0, graph.name, partial(self._graph_status, diagnosis, graph), selects, graph.line
        )
        if not self._is_open(key):
            return
        if graph.steps:
            yield self._fold(("build", graph), key, 1, "build", partial(_size, graph), selects, graph.line)
            if self._is_open(("build", graph)):
                yield from self._step_rows(graph)
        if graph.walk and (walk := diagnosis.timing(graph)).work:
            yield from self._walk_rows(walk, key)

    def _graph_status(self, diagnosis: Diagnosis, graph: Graph) -> list[Span]:
        run = diagnosis.run
        later = next((other.time for other in run.graphs if other.line > graph.line), run.end)
        flaw = "cycle" if graph.rejected else ""
        if (
            any(step.dump and (step.dump.headless or step.dump.cut) for step in graph.steps[:])
            or not graph.walk
        ):
            flaw = flaw or (
                "torn" if is_torn(graph) else "" if diagnosis.live or is_complete(run, graph) else "cut"
            )
        steps = counted(len(graph.steps), "step") if graph.steps else ""
        took = duration(max(0.0, later - graph.time)) if graph.time else ""
        return [
            (f"{flaw} " if flaw else "", "bold yellow"),
            (steps, "dim"),
            (f" {took:>5}" if not flaw or self.text_width >= _ROOMY else "", ""),
        ]

    def _step_rows(self, graph: Graph) -> Iterator[Row]:
        changing = set(changing_steps(graph))
        idle = 0
        for index, step in enumerate(graph.steps[:]):
            if (
                index in changing
                or self.session.plumbing
                or not (step.dump or step.unchanged or step.is_group)
            ):
                selects = {"graph": graph, "step": index, "topic": "step"}
                entry = Entry(partial(self._step_line, graph, index), selects, ("build", graph))
                yield Row(entry, ("step", graph, index), step.end_line or step.line)
            else:
                idle += 1
        if idle:
            yield from self._text(f"{idle} changed nothing (p)", "dim", ("build", graph))

    def _step_line(self, graph: Graph, index: int) -> Line:
        step, change = graph.steps[index], step_change(graph, index)
        what = str(change) if change else "cut" if step.dump else "no dump"
        if self.text_width < _ROOMY + len(what) - 16:
            what = what.replace(" vertices", "v").replace(" vertex", "v")
            what = what.replace(" edges", "e").replace(" edge", "e") if len(what) > 10 else what
        took = f"{duration(step.end - step.time):>6}" if step.end and self.text_width >= _ROOMY else ""
        name = step.short_name if step.name else f"step {index + 1}"
        return Line(
            [("    ", "")],
            after=[(name, "" if change else "dim")],
            right=[(what, "" if change else "dim"), (took, "dim")],
        )

    def _walk_rows(self, walk: WalkTiming, parent: Hashable) -> Iterator[Row]:
        graph, depth = walk.graph, int(parent is not None)
        key, selects = ("walk", graph), {"graph": graph, "step": None}
        status: list[Span] = [
            (counted(len(walk.work), "resource"), "dim"),
            (f" {duration(walk.seconds):>5}", ""),
        ]
        line = graph.walk.line if graph and graph.walk else None
        yield self._fold(
            key,
            parent,
            depth,
            "walk",
            lambda: status,
            {**selects, "topic": "graph" if graph else "run"},
            line,
        )
        if not self._is_open(key):
            return
        if self.text_width >= _ROOMY:
            if walk.slot_verdict:
                yield from self._text(walk.slot_verdict, "yellow", key)
            for name, part in (
                ("░ queued ▇ work * critical" if self.text_width >= 70 else "░ queue ▇ work", Chart.axis),
                (f"busy slots, of {walk.slots}", Chart.slots),
            ):
                yield Row(Entry(partial(self._strip_line, walk, name, part), parent=key), selectable=False)
        critical = set(walk.critical)
        by_time = (
            (lambda w: -(w.seconds(walk.end) or 0))
            if self._slowest_first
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
            yield self._fold(
                key,
                parent,
                depth,
                "critical path",
                lambda: [("wait   work", "dim")],
                {**selects, "topic": "graph"},
            )
            for work in walk.critical if self._is_open(key) else ():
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
                self.text_width
                * (0.5 if self.text_width >= 70 else 0.36 if self.text_width >= _ROOMY else 0.27)
            ),
        )
        return Chart(
            walk, self._window, columns, self.session.drift if any(w.is_open for w in walk.work[-200:]) else 0
        )

    def _strip_line(self, walk: WalkTiming, name: str, part: Callable[[Chart], list[Span]]) -> Line:
        return Line(after=[(f"    {name}", "dim")], right=[*part(self._chart(walk)), (" " * 6, "")])

    def _bar_line(self, walk: WalkTiming, work: Work, critical: bool) -> Line:
        resource = self.session.diagnosis.resources.get(work.address)
        latest = self.session.diagnosis.work.by_address[work.address][-1].walk is work.walk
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
        roomy = self.text_width >= _ROOMY
        style = "yellow" if critical and state == "done" else state_style(state)
        lead = [("  " if roomy else " ", ""), ("* " if critical else "  ", "bold"), glyph(state)]
        name = (self._short_name(work), "bold" if critical else "")
        return Line(lead, name, right=[*chart.bar(work, style), (f"{took:>6}", "")])

    def _short_name(self, work: Work) -> str:
        """In a narrow pane, the least that tells it from the others."""
        address = address_of(work.vertex)
        name = address.local.partition(".")[2]
        if self.text_width >= 70:
            return work.vertex
        if len(self._namesakes[name]) > 1:
            same_type = len({address_of(other).local for other in self._namesakes[name]}) == 1
            name = (
                f"{address.module.rpartition('module.')[2]}.{name}".lstrip(".")
                if same_type
                else address.local
            )
        return f"{name} {address.suffix}".strip()

    def _time_rows(self, diagnosis: Diagnosis, parent: Hashable) -> Iterator[Row]:
        run = diagnosis.run
        spans = [span for span in timing.phases(run) if span.seconds >= 0.0005][:40]
        spans += [
            *timing.slow_steps(run),
            *timing.provider_startup(run)[:5],
            *timing.silences(run, diagnosis.work),
        ]
        for span in spans:
            draw = partial(Line, [("  ", "")], (span.what, ""), right=[(duration(span.seconds), "")])
            yield Row(Entry(draw, {"topic": "run"}, parent), ("span", span.what, span.line), span.line)

    def _run_line(self, number: int, diagnosis: Diagnosis) -> Line:
        mark, colour = (
            ("●", "cyan") if diagnosis.live and not diagnosis.is_over else OUTCOMES[diagnosis.outcome]
        )
        name = (
            " ".join(filter(None, (diagnosis.run.unit, diagnosis.command)))
            or verdict.title(diagnosis)
            or "run"
        )
        right = [("live" if mark == "●" else diagnosis.outcome, colour)]
        return Line([(f"{mark} ", colour), (f"run {number} ", "dim")], (name, "bold"), right=right)

    def draw(self, row: Row) -> Line:
        entry: Entry = row.item
        return entry.draw()

    def captions(self) -> tuple[str, str]:
        notes = ["slowest first"] * self._slowest_first + [f"×{1 / self._window.size:.0f}"] * (
            self._window.size < 1
        )
        return " ".join(notes), self.position()

    def why_empty(self) -> str:
        return (
            "No graphs yet."
            if self.session.diagnosis.live
            else "This run has no graphs or timed work. TF_LOG=TRACE records them."
        )

    # Keys

    def chosen(self, row: Row) -> None:
        selects = row.item.selects
        if "diagnosis" in selects:
            self.session.select_run(
                next(d for d in self.session.snapshot.diagnoses if d.run is selects["diagnosis"].run)
            )
        else:
            self.session.select(**selects)
        chosen = self.session.selection
        self._shown = chosen.run, chosen.graph, chosen.step, chosen.address

    def do_open(self) -> None:
        if self.row and self.row.item.folds:
            self._open[self.row.key] = not self._is_open(self.row.key)
            self.chosen(self.row)
        elif self.row and self.row.selectable:
            self.chosen(self.row)
            self.explorer.focus_on("inspector")

    def do_close(self) -> None:
        if self.row and self.row.item.folds and self._is_open(self.row.key):
            self.do_open()
        elif self.row and self.go_to(self.row.item.parent):
            self.move(0)

    def do_sort(self) -> None:
        self._slowest_first = not self._slowest_first
        self.sync()
        graph = self.session.selection.graph
        if self.go_to(("walk", graph)) or self.go_to(("walk", None)):
            self.top = self.cursor
            self.move(1)

    def do_zoom_in(self) -> None:
        work = self.row.item.work if self.row else None
        around = None
        if work and work.began is not None:
            walk = self.session.diagnosis.timing(self.row.item.selects["graph"] if self.row else None)
            around = (work.began + (work.seconds(walk.end) or 0) / 2 - walk.start) / max(walk.seconds, 0.001)
        self._window.zoom(0.5, around)

    def do_zoom_out(self) -> None:
        self._window.zoom(2, None)

    def do_pan_left(self) -> None:
        self._window.pan(-0.25)

    def do_pan_right(self) -> None:
        self._window.pan(0.25)


def _size(graph: Graph) -> list[Span]:
    shape = graph.shape()
    return [(counted(len(shape.edges), "vertex", "vertices") if shape else "", "dim"), (" " * 6, "")]
