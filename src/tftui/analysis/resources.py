"""What became of each resource instance."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

from tftui.analysis.links import Links
from tftui.analysis.work import Work, WorkIndex
from tftui.model.address import Address, address_of
from tftui.model.graph import Graph
from tftui.model.run import Run

Status = Literal["failed", "running", "blocked", "planned", "done", "unchanged", "unknown"]

_NOT_AN_INSTANCE = ("(expand", "(prepare state", "(clean up state", "(close")


@dataclass(slots=True)
class Resource:
    address: str
    status: Status
    line: int
    action: str | None = None
    seconds: float | None = None
    queued: float = 0.0
    awaits_slot: bool = False
    started: bool = False
    inferred: bool = False
    declared: str | None = None
    tainted: bool = False
    stretches: int = 0  # of work


@dataclass
class Circumstances:
    """What is known of the run as a whole."""

    failed: dict[str, int]  # the line at which each address failed
    run_failed: bool
    succeeded: bool
    ended: bool  # no work can still be open


def names_instance(address: Address) -> bool:
    """Whether a vertex of an apply graph is an instance."""
    return address.kind == "resource" and not address.suffix.startswith(_NOT_AN_INSTANCE)


def resources(
    run: Run, index: WorkIndex, known: Circumstances, earlier: dict[str, Resource]
) -> dict[str, Resource]:
    """`earlier`: the result a moment ago in a live run, most of which still holds."""
    judge = _Judge(run, index, known)
    mentions: dict[str, int] = {}
    for address, work in index.by_address.items():
        mentions[address] = work[0].line
    for source in (judge.pending, {work.address: work.line for work in list(run.console.values())}):
        for address, line in source.items():
            mentions.setdefault(address, line)
    for address, change in list(run.changes.items()):
        mentions.setdefault(address, change.line)

    by_config: dict[str, list[str]] = defaultdict(list)
    for address in mentions:
        by_config[address_of(address).config].append(address)
    for config, instances in by_config.items():
        if len(instances) > 1 and config in mentions and judge.has_only_lost_its_key(config):
            instances.remove(config)
            del mentions[config]
    for address, line in _skipped(run, by_config):
        judge.skipped[address] = line
        mentions.setdefault(address, line)
    for address, line in known.failed.items():
        mentions.setdefault(address, line)
    instances_only = sorted(item for item in mentions.items() if address_of(item[0]).kind == "resource")
    return {a: judge.still_done(earlier.get(a)) or judge.resource(a, line) for a, line in instances_only}


def _skipped(run: Run, instances_of: dict[str, list[str]]) -> Iterator[tuple[str, int]]:
    """Only an apply graph has instances; in any other, a resource's skip is that of each of its instances."""
    for walk in run.walks:
        for vertex, line in list(walk.skipped.items()):
            address = address_of(vertex)
            if walk.changes_things and names_instance(address):
                yield address.text, line
            elif not walk.changes_things and address.kind == "resource":
                yield from ((instance, line) for instance in instances_of.get(address.text) or [address.text])


class _Judge:
    def __init__(self, run: Run, index: WorkIndex, known: Circumstances) -> None:
        self._run, self._index, self._known = run, index, known
        self.skipped: dict[str, int] = {}
        self._apply = next((graph for graph in reversed(run.graphs) if graph.name.startswith("apply")), None)
        self.pending = self._in_apply_graph(self._apply) if self._apply else {}
        walk = self._apply.walk if self._apply else None
        self._applying = walk is not None or any(
            work.walk is None and work.action != "read" for work in index.all
        )
        self._logs_skips = walk is not None and walk.traced
        self._overtaken = (
            self._upstream_of_started() if walk and not walk.traced and not known.ended else set()
        )

    def has_only_lost_its_key(self, address: str) -> bool:
        """Destroy plans from 1.10 drop the keys from their vertex names."""
        called = any(work.called for work in self._index.by_address.get(address, ()))
        return not (called or address in self.pending or address in self._run.changes)

    def _in_apply_graph(self, graph: Graph) -> dict[str, int]:
        vertices = list(graph.providers)
        if not vertices and (shape := graph.shape()):
            vertices = list(shape.edges)
        addresses = map(address_of, vertices or list(graph.references))
        return {address.text: graph.line for address in addresses if names_instance(address)}

    def _upstream_of_started(self) -> set[str]:
        """At DEBUG no end is logged, but nothing starts before what it refers to is done."""
        assert self._apply and self._apply.walk
        links = Links(self._apply)
        started = [visit.vertex for visit in self._apply.walk.visits[:] if visit.action != "delete"]
        return links.upstream(started)

    def still_done(self, before: Resource | None) -> Resource | None:
        if before is None or before.status != "done" or before.inferred or self._known.ended:
            return None
        address = before.address
        troubled = address in self._known.failed or address in self.skipped or address in self._run.tainted
        return None if troubled or before.stretches != len(self._index.by_address[address]) else before

    def resource(self, address: str, line: int) -> Resource:
        run, now = self._run, self._index.now
        all_work = self._index.by_address.get(address, [])
        latest = [work for work in all_work if work.walk is all_work[-1].walk]
        resource = Resource(address, "unknown", line, self._action(address, latest))
        resource.declared = run.declared.get(address_of(address).config)
        resource.tainted, resource.stretches = address in run.tainted, len(all_work)
        resource.started = any(work.called for work in latest)
        self._set_status(resource, latest)

        never_began = resource.status == "blocked" or (resource.status == "planned" and self._applying)
        if latest and not never_began:
            spans = [seconds for work in latest if (seconds := work.seconds(now)) is not None]
            resource.seconds = round(sum(spans), 3) if spans else None
            resource.queued = sum(work.queued(now) for work in latest)
            resource.line = latest[0].began_line
        elif resource.awaits_slot:
            resource.queued, resource.line = latest[-1].queued(now), latest[-1].line
        else:
            resource.line = self.skipped.get(address, line)
        if resource.status != "running" and any(work.is_open for work in latest):
            resource.seconds = None
        return resource

    def _action(self, address: str, latest: list[Work]) -> str | None:
        if (change := self._run.changes.get(address)) and change.action:
            return change.action
        done = {work.action for work in latest if work.action}
        if done >= {"create", "delete"}:
            return "replace"
        return min(done) if done else self._run.actions_by_local_name.get(address_of(address).local) or None

    def _set_status(self, resource: Resource, latest: list[Work]) -> None:
        address, known = resource.address, self._known
        open_work = [work for work in latest if work.is_open]
        holding = [work for work in open_work if work.began is not None]
        if address in known.failed or resource.tainted or any(work.failed for work in latest):
            resource.status = "failed"
        elif holding and known.run_failed and any(work.watched and work.walk is None for work in holding):
            resource.status, resource.inferred = "failed", True
        elif holding and not known.ended and any(work.watched for work in holding):
            resource.status = "running"
        elif address in self.skipped:
            resource.status = "blocked"
        elif open_work and not holding and not known.ended:
            resource.status, resource.awaits_slot = "planned" if self._applying else "unknown", True
        elif holding and not known.ended and address not in self._overtaken:
            resource.status = "unknown"
        elif resource.started and not self._half_replaced(resource, latest):
            resource.status, resource.inferred = "done", bool(holding)
        else:
            self._set_unstarted_status(resource, latest)

    def _half_replaced(self, resource: Resource, latest: list[Work]) -> bool:
        halves = sum(work.called for work in latest)
        timed_as_one = any(work.action == "replace" for work in latest)
        return resource.action == "replace" and halves < 2 and not timed_as_one and not self._known.succeeded

    def _set_unstarted_status(self, resource: Resource, latest: list[Work]) -> None:
        address, known = resource.address, self._known
        changes = resource.action != "no-op" and (address in self._run.changes or address in self.pending)
        if not changes:
            # Up to 0.11 a plan's result is logged only as the apply graph.
            walk = latest[-1].walk if latest else None
            untold = walk is not None and walk.by_eval_tree and not self._apply
            only_refreshed = not latest and not known.ended and address not in self._run.changes
            resource.status = "unknown" if untold or only_refreshed else "unchanged"
        elif self._applying and known.succeeded:
            resource.status = "unchanged"
        elif self._applying and known.run_failed and not self._logs_skips:
            resource.status, resource.inferred = "blocked", True
        else:
            resource.status = "planned"
