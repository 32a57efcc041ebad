"""Where the time went: the critical path, slots, phases and silences."""

from dataclasses import dataclass
from heapq import nlargest
from itertools import pairwise
from typing import NamedTuple

from tftui.analysis.links import Links
from tftui.analysis.work import Work, WorkIndex
from tftui.model.address import address_of
from tftui.model.graph import Graph
from tftui.model.run import Run
from tftui.parse.events import Stage
from tftui.text import counted, duration, some

_NOTICEABLE = 0.5  # seconds


class Span(NamedTuple):
    what: str
    seconds: float
    line: int


@dataclass
class WalkTiming:
    graph: Graph | None  # None where only the console shows the work
    work: list[Work]
    start: float
    end: float
    critical: list[Work]
    slots: int

    @property
    def seconds(self) -> float:
        return self.end - self.start

    def busy(self, columns: int, start: float, end: float, now: float) -> list[int]:
        """How many slots were held in the middle of each column."""
        steps = [0] * (columns + 1)
        scale = columns / max(end - start, 1e-9)
        for work in self.work:
            if work.began is not None and (seconds := work.seconds(now)):
                first = min(columns, max(0, round((work.began - start) * scale)))
                steps[first] += 1
                steps[min(columns, max(first, round((work.began + seconds - start) * scale)))] -= 1
        total = 0
        return [total := total + step for step in steps[:-1]]

    @property
    def slot_verdict(self) -> str | None:
        """Whether slots, rather than dependencies, set the walk's length."""
        waited = sum(work.queued(self.end) for work in self.critical)
        if waited < max(_NOTICEABLE, 0.1 * self.seconds):
            return None
        queued = sum(work.queued(self.end) >= _NOTICEABLE for work in self.work)
        return (
            f"Bound by slots: {counted(len(self.work), 'resource')} shared {counted(self.slots, 'slot')}, "
            f"{queued:,} had to queue, and the critical path waited {duration(waited)}. "
            "A higher -parallelism would help."
        )


def working_graph(run: Run, index: WorkIndex) -> Graph | None:
    """The last graph whose walk did work."""
    walks = {work.walk for work in index.all if work.walk and (work.called or not work.walk.changes_things)}
    return next((graph for graph in reversed(run.graphs) if graph.walk in walks), None)


def walk_timing(run: Run, index: WorkIndex, links: Links | None) -> WalkTiming:
    graph = links.graph if links else None
    walk = graph.walk if graph else None
    work = [w for w in index.all if w.walk is walk or (w.walk is None and walk and walk.changes_things)]
    start = walk.time if walk else min((w.ready for w in work), default=0.0)
    still_open = any(w.is_open for w in work)
    ends = [visit.end or visit.ready for visit in walk.visits[:]] if walk else []
    end = index.now if still_open else max([start, *ends, *(w.end or start for w in work)])
    flag = run.flag("parallelism") or ""
    slots = int(flag) if flag.isascii() and flag.isdigit() and len(flag) < 9 else 10
    return WalkTiming(
        graph, work, start, max(start, end), _critical_path(work, links) if links else [], slots
    )


def _critical_path(work: list[Work], links: Links) -> list[Work]:
    """Back from the instance that ended last, through the dependency that ended last each time."""
    timed = [w for w in work if w.watched and w.began is not None and w.walk]
    edges = links.shape.edges if links.shape and links.is_whole else links.direct
    if not timed or not edges:
        return []
    last_at: dict[str, Work] = {}  # in a plan, a vertex stands for all its instances
    vertex_of: dict[Work, str] = {}
    for item in sorted(timed, key=_end_order):
        config = address_of(item.vertex).config
        vertex = item.vertex if item.vertex in edges else next(iter(links.resolve(config)), "")
        last_at[vertex], vertex_of[item] = item, vertex
    path = [max(timed, key=_end_order)]
    seen: set[str] = set()
    while True:
        todo, found = list(edges.get(vertex_of[path[-1]], ())), []
        passed = set(todo)
        while todo:
            vertex = todo.pop()
            if vertex in last_at:
                found.append(last_at[vertex])
            else:
                fresh = [target for target in edges.get(vertex, ()) if target not in passed]
                passed.update(fresh)
                todo += fresh
        seen.add(vertex_of[path[-1]])
        found = [item for item in found if vertex_of[item] not in seen]
        if not found:
            return path[::-1]
        path.append(max(found, key=_end_order))


def _end_order(work: Work) -> tuple[int, int]:
    return work.end_line, -work.began_line


def phases(run: Run) -> list[Span]:
    """The run's time, cut at each graph and walk."""
    marks = [(run.start, run.line, "start-up")]
    for graph in run.graphs:
        marks.append((graph.time, graph.line, f"{graph.name} build"))
        if graph.walk:
            marks.append((graph.walk.time, graph.walk.line, f"{graph.name} walk"))
    if prompt := run.stages.get(Stage.PROMPT):
        marks.append((prompt.time, prompt.line, "waiting for an answer"))
    marks = [*sorted((mark for mark in marks if mark[0]), key=lambda mark: mark[1]), (run.end, 0, "")]
    return [Span(what, max(0.0, later[0] - time), line) for (time, line, what), later in pairwise(marks)]


def slow_steps(run: Run) -> list[Span]:
    spans = (
        Span(f"{graph.name} step {step.short_name}", step.end - step.time, step.line)
        for graph in run.graphs
        for step in graph.steps[:]
        if step.end and not step.is_group
    )
    return nlargest(3, (span for span in spans if span.seconds >= _NOTICEABLE), key=lambda span: span.seconds)


def provider_startup(run: Run) -> list[Span]:
    """Starting and configuring each provider, over all walks."""
    spans: dict[str, Span] = {}
    for walk in run.walks:
        for visit in walk.visits[:]:
            if visit.address.kind == "provider" and not visit.address.suffix:
                name = visit.address.text
                before = spans.get(name, Span(f"starting {short_provider(name)}", 0.0, visit.line))
                spans[name] = before._replace(seconds=before.seconds + (visit.end or run.end) - visit.ready)
    return sorted(spans.values(), key=lambda span: -span.seconds)


def short_provider(name: str) -> str:
    """`provider.aws.west`, for `provider["registry.terraform.io/hashicorp/aws"].west`."""
    before, bracket, rest = name.partition('provider["')
    source, _, alias = rest.partition('"]')
    return f"{before}provider.{source.rpartition('/')[2]}{alias}" if bracket else name


def silences(run: Run, index: WorkIndex) -> list[Span]:
    """The longest stretches in which no step, visit or call began or ended."""
    marks = [(run.start, run.line), (run.end, run.last_line)]
    marks += [(message.time, message.line) for message in list(run.http.values())]
    marks += [(stage.time, stage.line) for stage in list(run.stages.values())]
    for graph in run.graphs:
        marks += [(step.time, step.line) for step in graph.steps[:]]
        for visit in graph.walk.visits[:] if graph.walk else ():
            marks += (visit.began, visit.slot_line or visit.line), (visit.end or 0.0, visit.end_line)
    gaps = (
        (later[0] - time, line) for (time, line), later in pairwise(sorted(mark for mark in marks if mark[0]))
    )
    spans = []
    prompt = run.stages.get(Stage.PROMPT)
    for seconds, line in nlargest(3, (gap for gap in gaps if gap[0] >= 2)):
        open_then = [work.address for work in index.open_at(line + 1) if work.began_line <= line]
        idle = "waiting for an answer" if prompt and prompt.line == line else "no resource open"
        spans.append(
            Span(
                f"silence, with {some(open_then, 2)} open" if open_then else f"silence, {idle}", seconds, line
            )
        )
    return spans
