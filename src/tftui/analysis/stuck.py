"""What was open when the log stopped or the operator gave up, and who was waiting for it."""

from collections import defaultdict
from typing import NamedTuple

from tftui.analysis.finding import Evidence, Finding
from tftui.analysis.resources import Resource
from tftui.model.address import address_of
from tftui.model.run import Run
from tftui.model.walk import Walk
from tftui.parse.events import Stage
from tftui.parse.messages.walking import Wait, read_waits
from tftui.text import counted, duration, some

_FRESH = 6.0  # seconds; an older wait line is about a wait that has ended
_SLOW_START = 3.0  # seconds; until then a provider is only starting
_MOST_LISTED = 20


class Open(NamedTuple):
    address: str
    seconds: float | None
    line: int


def waiters(walk: Walk, now: float) -> dict[str, list[str]]:
    """By the address at the end of each chain of wait lines, the addresses along it."""
    latest: dict[str, Wait] = {}
    for waits in list(walk.waits):
        latest.update((wait.vertex, wait) for wait in read_waits(waits) if wait.time >= now - _FRESH)
    for visit in walk.visits[:]:
        if visit.vertex in latest and visit.line > latest[visit.vertex].line:
            del latest[visit.vertex]
    ends: dict[str, str] = {}
    for vertex in latest:
        trail: dict[str, None] = {}
        while vertex in latest and vertex not in ends and vertex not in trail:
            trail[vertex] = None
            vertex = latest[vertex].on
        ends |= dict.fromkeys(trail, ends.get(vertex, vertex))  # in a loop, the vertex that closes it
    found: dict[str, dict[str, None]] = defaultdict(dict)
    for vertex, end in ends.items():
        if not address_of(vertex).is_plumbing:
            found[address_of(end).text][address_of(vertex).text] = None
    return {end: list(addresses) for end, addresses in found.items()}


def open_work(run: Run, resources: dict[str, Resource]) -> list[Open]:
    """Longest first. Providers count, since one can hang as it is configured."""
    found = [Open(r.address, r.seconds, r.line) for r in resources.values() if r.status == "running"]
    if run.walks:
        visits = [visit for visit in run.walks[-1].visits[:] if not visit.end_line and not visit.is_instance]
        others = [v for v in visits if v.address.kind == "provider" and run.end - v.ready >= _SLOW_START]
        if not found and not others:  # no instance is known yet, so a resource stands in
            others = [visit for visit in visits if visit.address.kind == "resource"]
        found += [Open(visit.address.text, max(0.0, run.end - visit.ready), visit.line) for visit in others]
    return sorted(found, key=lambda item: -(item.seconds or 0))


def stuck_findings(run: Run, resources: dict[str, Resource], at_least: float) -> list[Finding]:
    """`at_least`: the seconds for which work must have been open."""
    waiting = waiters(run.walks[-1], run.end) if run.walks else {}
    found = [item for item in open_work(run, resources) if (item.seconds or 0) >= at_least]
    if found:
        first = found[0]
        span = f"has been open for {duration(first.seconds)}" if first.seconds else "is still open"
        more = f", with {len(found) - 1:,} more" if found[1:] else ""
        finding = Finding("stuck", "warning", f"{first.address} {span}{more}", first.line)
        finding.addresses = [item.address for item in found]
        finding.evidence = [_open_evidence(item, waiting) for item in found[:_MOST_LISTED]]
        finding.detail = "\n".join(evidence.text for evidence in finding.evidence)
        return [finding]
    if at_least:
        return []
    if started := [r for r in resources.values() if r.status == "unknown" and r.started]:
        names = [resource.address for resource in sorted(started, key=lambda resource: -resource.line)]
        message = f"{counted(len(names), 'change')} started, with no end in the log: {some(names)}"
        detail = "Below TRACE, the end of a change is not logged. TF_LOG=TRACE shows which are open."
        return [Finding("stuck", "warning", message, started[0].line, detail, names, inferred=True)]
    return _only_waiting(run, waiting) or _at_the_lock(run)


def _open_evidence(item: Open, waiting: dict[str, list[str]]) -> Evidence:
    behind = waiting.get(item.address) or waiting.get(address_of(item.address).config)
    span = f"open for {duration(item.seconds)}" if item.seconds is not None else "open"
    return Evidence(
        f"{item.address}: {span}{f'; holds up {some(behind)}' if behind else ''}", item.line, item.address
    )


def _only_waiting(run: Run, waiting: dict[str, list[str]]) -> list[Finding]:
    """An excerpt can have the wait lines, and not the start of what they wait for."""
    if not waiting:
        return []
    end = max(waiting, key=lambda address: len(waiting[address]))
    loops = end in waiting[end]
    message = f"{some(waiting[end])} {'wait for each other' if loops else f'waiting for {end}'}"
    return [
        Finding("stuck", "warning", message, run.walks[-1].waits[-1].line, addresses=[end], inferred=True)
    ]


def _at_the_lock(run: Run) -> list[Finding]:
    asked = run.stages.get(Stage.LOCK_REQUESTED)
    if asked is None or Stage.LOCK_HELD in run.stages or run.graphs:
        return []
    detail = "Terraform logs nothing when the lock is refused. The reason and the holder are on the console."
    message = "The log stops at the request for the state lock, which was refused or is still awaited"
    return [Finding("stuck", "warning", message, asked.line, detail, inferred=True)]


def interrupt_finding(run: Run, failed: dict[str, int]) -> Finding | None:
    stages = run.stages
    if cancelled := stages.get(Stage.CANCELLED):
        return Finding("interrupt", "warning", "The plan was not approved", cancelled.line, cancelled.text)
    interrupt = stages.get(Stage.INTERRUPT) or stages.get(Stage.FORCED_STOP)
    if interrupt is None:
        return None
    forced = " twice, so the state may lack recent changes" if Stage.FORCED_STOP in stages else ""
    finding = Finding("interrupt", "error", f"Interrupted{forced}", interrupt.line)
    walk = next((walk for walk in reversed(run.walks) if walk.line < interrupt.line), None)
    for visit in walk.visits[:] if walk else ():
        is_work = visit.slot is not None or visit.address.kind == "provider"
        if not visit.traced:  # only its failure shows that it was still open
            is_work = failed.get(visit.address.text, 0) > interrupt.line
        if is_work and visit.line < interrupt.line and not 0 < visit.end_line < interrupt.line:
            text = (
                f"{visit.address.text}: open for {duration(max(0.0, interrupt.time - visit.began))} by then"
            )
            finding.evidence.append(Evidence(text, visit.slot_line or visit.line, visit.address.text))
    finding.addresses = list(
        dict.fromkeys(evidence.address for evidence in finding.evidence if evidence.address)
    )
    finding.detail = "\n".join(evidence.text for evidence in finding.evidence[:_MOST_LISTED])
    return finding
