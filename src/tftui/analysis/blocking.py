"""How a failure reached the vertices that were skipped."""

from tftui.analysis.failures import Failure
from tftui.analysis.links import Links, path_back, search
from tftui.model.address import address_of
from tftui.model.graph import Graph
from tftui.model.run import Run

NO_TEXT = "failed, and the log has no error text"


class Blockage:
    def __init__(self, links: Links, failed: set[str]) -> None:
        self._links = links
        causes = [vertex for address in sorted(failed) for vertex in self._own_vertices(address)]
        self._came_from = search(causes, lambda vertex: links.dependents.get(vertex, ()))
        self._cause: dict[str, str] = {}
        for vertex, previous in self._came_from.items():
            self._cause[vertex] = vertex if previous is None else self._cause[previous]

    def _own_vertices(self, address: str) -> list[str]:
        own = [
            v
            for v in self._links.vertices_of.get(address, [])
            if not address_of(v).suffix.startswith("(expand")
        ]
        return [v for v in own if not address_of(v).is_plumbing] or self._links.resolve(address)

    def _reached(self, address: str) -> str | None:
        return next((vertex for vertex in self._links.resolve(address) if self._came_from.get(vertex)), None)

    def cause(self, address: str) -> str | None:
        """The nearest failure that the address waits for."""
        vertex = self._reached(address)
        return vertex and address_of(self._cause[vertex]).text

    def chain(self, address: str) -> list[str]:
        """The addresses from this one back to that failure."""
        vertex = self._reached(address)
        path = path_back(self._came_from, vertex) if vertex else []
        return list(dict.fromkeys(address_of(hop).text for hop in path))


def silent_failures(run: Run, told: list[Failure]) -> list[Failure]:
    """Failures that show only as a taint, a failed visit or a skip: all of them, in 0.15 and 1.0."""
    explained = {address_of(failure.address).config for failure in told if failure.address}
    signs = dict(run.tainted)
    signs |= {work.address: work.end_line for work in list(run.console.values()) if work.failed}
    for walk in run.walks[-1:]:
        signs |= {
            v.address.text: v.end_line for v in walk.visits[:] if v.failed and v.address.text not in signs
        }
    silent = [Failure(NO_TEXT, line, a) for a, line in signs.items() if address_of(a).config not in explained]
    graph = next((graph for graph in reversed(run.graphs) if graph.walk), None)
    if silent or explained or graph is None or graph.walk is None or not graph.walk.skipped:
        return silent
    line = min(graph.walk.skipped.copy().values())
    if suspects := _suspects(graph):
        return [Failure(NO_TEXT, line, address, inferred=True) for address in suspects]
    return [] if told else [Failure(f"A vertex {NO_TEXT}", line, None)]


def _suspects(graph: Graph) -> list[str]:
    """Where a skip begins, one of its dependencies failed, and none that a visited vertex waited for."""
    assert graph.walk
    links, skipped = Links(graph), graph.walk.skipped
    cleared = links.upstream(visit.vertex for visit in graph.walk.visits[:] if visit.vertex != "root")
    found: dict[str, None] = {}
    for vertex in list(skipped):
        targets = links.direct.get(vertex, ())
        if not any(target in skipped for target in targets):
            left = [target for target in targets if target not in cleared]
            left = [target for target in left if address_of(target).kind in ("resource", "provider")] or left
            if len(left) == 1:
                found[address_of(left[0]).text] = None
    return list(found)
