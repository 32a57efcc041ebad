"""Loops in a graph that failed validation."""

from collections.abc import Iterator
from itertools import pairwise

from tftui.analysis.failures import Failure
from tftui.analysis.finding import Evidence, Finding
from tftui.analysis.links import Edges, Links, path_back, search
from tftui.model.address import address_of
from tftui.model.run import Run

_MOST_STARTS = 200  # in a huge tangle, a short loop will do in place of the shortest


def is_cycle(failure: Failure) -> bool:
    return failure.summary.startswith(("Cycle: ", "Self reference: ")) or ": Cycle: " in failure.summary


def cycle_findings(run: Run, told: list[Failure]) -> list[Finding]:
    """`told`: the console's own reports, whose members are in no particular order."""
    findings = []
    for graph in run.graphs:
        if graph.rejected is None:
            continue
        links = Links(graph)
        loops = list(shortest_loops(links.shape.edges if links.shape else {}))
        for loop in loops:
            addresses = list(dict.fromkeys(address_of(vertex).text for vertex in loop))
            finding = Finding("cycle", "error", "Cycle: " + " → ".join([*loop, loop[0]]), graph.rejected.line)
            finding.addresses = addresses
            for vertex, target in pairwise([*loop, loop[0]]):
                origin = links.origin(vertex, target)
                step = f" (added by {origin.step})" if origin.step else ""
                text = f"{vertex} waits for {target}{step}"
                finding.evidence.append(
                    Evidence(text, origin.line or finding.line, address_of(vertex).text, vertex, origin.step)
                )
            findings.append(finding)
        if not loops and not told:
            findings.append(Finding("error", "error", "Graph validation failed", graph.rejected.line))
    if findings and told:
        findings[0].detail = "\n".join(failure.summary for failure in told)
        return findings
    unordered = "The console lists the members in no order. TF_LOG=TRACE shows the loop."
    return findings + [
        Finding("cycle", "error", failure.summary, failure.line, unordered) for failure in told
    ]


def shortest_loops(edges: Edges) -> Iterator[list[str]]:
    """One for each tangle, each vertex waiting for the next."""
    import networkx

    graph: networkx.DiGraph[str] = networkx.DiGraph(edges)
    for tangle in sorted(map(sorted, networkx.strongly_connected_components(graph))):
        if len(tangle) > 1 or tangle[0] in edges[tangle[0]]:
            members = set(tangle)
            inside = {vertex: [t for t in edges[vertex] if t in members] for vertex in tangle}
            starts = sorted(tangle, key=lambda vertex: address_of(vertex).kind != "resource")
            most = max(1, min(_MOST_STARTS, 200_000 // len(tangle)))
            yield min((_loop_through(start, inside) for start in starts[:most]), key=len)


def _loop_through(start: str, edges: dict[str, list[str]]) -> list[str]:
    came_from = search([start], edges.__getitem__)
    last = next(vertex for vertex in came_from if start in edges[vertex])
    return path_back(came_from, last)[::-1]
