"""The explorer's state, with no widget in it."""

import time
from dataclasses import replace
from typing import Any

from tftui.analysis.diagnosis import Diagnosis
from tftui.analysis.finding import Finding
from tftui.analysis.links import Links, configuration_graph, has_vertices
from tftui.analysis.outline import Outline
from tftui.analysis.relations import vertices_within
from tftui.analysis.steps import MINOR_GRAPHS, changing_steps
from tftui.ingest import Ingest
from tftui.model.graph import Graph
from tftui.text import duration
from tftui.tui.loader import Snapshot
from tftui.tui.selection import Selection, current_run, home

_KEPT_OUTLINES = 6


class Session:
    def __init__(self, ingest: Ingest, snapshot: Snapshot) -> None:
        self.ingest = ingest
        self.following = True  # the selection moves with the run, until the user moves it
        self.plumbing = False
        self.trail: list[tuple[Selection, object]] = []  # where Esc goes, and the inspector's row there
        self._outlines: dict[tuple[Diagnosis, Links | None, bool], Outline] = {}
        self.update(snapshot)

    def update(self, snapshot: Snapshot) -> None:
        self.snapshot = snapshot
        self._by_run = {diagnosis.run: diagnosis for diagnosis in snapshot.diagnoses}
        self._outlines = {
            key: kept for key, kept in self._outlines.copy().items() if self._is_current(key[0])
        }
        if self.following or self.selection.run not in self._by_run:
            self.go_home()

    def _is_current(self, diagnosis: Diagnosis) -> bool:
        newest = self._by_run.get(diagnosis.run)
        return newest is None or diagnosis.revision >= newest.revision

    def go_home(self) -> None:
        self.trail = []
        self.selection = home(current_run(self.snapshot.diagnoses), live=self.snapshot.live)
        if self.selection.address is None:
            first = next(iter(self.outline.root.children), None)
            topic = self.selection.topic or (None if first else "run")
            self.selection = replace(self.selection, address=first.key if first else None, topic=topic)

    def prepare(self, snapshot: Snapshot) -> None:
        """Work out, on the loader's thread, what the panes will ask for."""
        chosen = home(current_run(snapshot.diagnoses)) if self.following else self.selection
        diagnosis = next((d for d in snapshot.diagnoses if d.run is chosen.run), snapshot.diagnoses[-1])
        links = _links(diagnosis, chosen)
        self._outline(diagnosis, links).instances("")
        if links:
            _ = links.dependents, diagnosis.blockage
        diagnosis.timing(chosen.graph if chosen.graph and chosen.graph.walk else None)

    @property
    def diagnosis(self) -> Diagnosis:
        return self._by_run[self.selection.run]

    @property
    def links(self) -> Links | None:
        return _links(self.diagnosis, self.selection)

    @property
    def configuration_links(self) -> Links | None:
        graph = configuration_graph(self.selection.run)
        return self.diagnosis.links(graph) if graph else None

    @property
    def outline(self) -> Outline:
        return self._outline(self.diagnosis, self.links)

    def _outline(self, diagnosis: Diagnosis, links: Links | None) -> Outline:
        key = diagnosis, links, self.plumbing
        if (outline := self._outlines.get(key)) is None:
            outline = Outline(diagnosis, links, plumbing=self.plumbing)
            self._outlines = {**dict(list(self._outlines.items())[1 - _KEPT_OUTLINES :]), key: outline}
        return outline

    def links_with(self, address: str) -> Links | None:
        """The selected graph if it has the address, else the nearest graph that does."""
        links, selected = self.links, self.selection.graph
        if links and (links.step is not None or vertices_within(links, address)):
            return links
        graphs = [
            graph for graph in self.selection.run.graphs[:] if graph.name != "init" and has_vertices(graph)
        ]
        graphs.sort(
            key=lambda graph: (
                graph.name == "apply-check",
                abs(graph.line - (selected.line if selected else 0)),
            )
        )
        others = (self.diagnosis.links(graph) for graph in graphs)
        return next((other for other in others if other.resolve(address)), links)

    @property
    def is_live(self) -> bool:
        return self.snapshot.live and self.diagnosis.live and not self.diagnosis.is_over

    @property
    def drift(self) -> float:
        """Seconds that have passed in a live run since its last line."""
        return time.monotonic() - self.snapshot.last_data if self.is_live else 0.0

    def ticking(self, seconds: float | None) -> str:
        """The time that something has been open: in whole seconds while it is counting."""
        return duration(int((seconds or 0) + self.drift) if self.is_live else seconds or 0)

    def select(self, **changes: Any) -> None:
        self.following, self.trail = False, []
        self.selection = replace(replace(self.selection, topic=None), **changes)

    def select_run(self, diagnosis: Diagnosis) -> None:
        self.following, self.trail = False, []
        self.selection = replace(home(diagnosis), topic="run")

    def select_finding(self, finding: Finding) -> None:
        graph = home(self.diagnosis).graph
        self.select(
            graph=graph,
            step=None,
            address=next(iter(finding.addresses), self.selection.address),
            topic=finding,
        )

    def drill(self, row: object, **changes: Any) -> None:
        trail = [*self.trail, (self.selection, row)]
        self.select(**changes)
        self.trail = trail

    def back(self) -> object:
        self.selection, row = self.trail.pop()
        return row

    def neighbouring_step(self, direction: int) -> tuple[Graph, int | None] | None:
        """The nearest step in that direction that changed a graph. The step None is the finished graph."""
        chosen = self.selection
        stops: list[tuple[Graph, int | None]] = []
        for graph in chosen.run.graphs[:]:
            if graph is chosen.graph or self.plumbing or graph.name not in MINOR_GRAPHS:
                dumps = ((index, graph.steps[index].dump) for index in changing_steps(graph))
                stops += [(graph, index) for index, dump in dumps if dump and not dump.cut]
                stops += [(graph, None)] if has_vertices(graph) else []

        def order(graph: Graph | None, step: int | None) -> tuple[int, float]:
            return graph.line if graph else 0, float("inf") if step is None else step

        here = order(chosen.graph, chosen.step)
        onward = (
            stop
            for stop in stops[::direction]
            if (order(*stop) > here if direction > 0 else order(*stop) < here)
        )
        return next(onward, None)


def _links(diagnosis: Diagnosis, selection: Selection) -> Links | None:
    graph, step = selection.graph, selection.step
    if graph is None:
        return None
    while step is not None and (step >= len(graph.steps) or graph.shape_after(step) is None):
        step -= 1  # a step with no dump shows the graph as it was last seen
    return diagnosis.links(graph, step)
