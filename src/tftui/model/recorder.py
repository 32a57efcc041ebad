"""Writes one run's events into its `Run`."""

import re
from collections import deque
from collections.abc import Callable
from typing import Any

from tftui.model.address import address_of, without_keys
from tftui.model.graph import Graph, Listing, Step
from tftui.model.run import Change, ConsoleWork, Repeat, Run
from tftui.model.walk import Walk
from tftui.parse import events
from tftui.parse.events import Event, Stage

_NUMBERS = re.compile(r"(?<![\w.-])\d[\d.]*+(?:m?s|m[\d.]+s)?(?![\w-])")
_MOST_REPEATS = 20_000
_MOST_PROVIDER_ERRORS = 200
_GRAPH_OF_WALK = {"destroy": "apply"}


class Recorder:
    def __init__(self, run: Run) -> None:
        self.run = run
        self.last_console_line = 0
        self._graph: Graph | None = None
        self._building: Graph | None = None  # the current graph, until its walk starts
        self._walk: Walk | None = None
        self._announces_graphs = False
        self._unowned_errors: list[events.Diagnostic] = []
        self._hint: events.Diagnostic | None = None
        self._console_clock = 0.0

    def touch(self, event: Event) -> None:
        self.run.revision += 1
        self.run.start = self.run.start or event.time

    def tick(self, event: events.Tick) -> None:
        self.run.end, self.run.last_line = event.time, event.line

    def arguments(self, event: events.Arguments) -> None:
        self.run.arguments = event.arguments

    def product(self, event: events.Product) -> None:
        run = self.run
        if not run.has_banner and (event.version or not run.version):
            run.product, run.version = event.product, event.version

    def reached(self, event: events.Reached) -> None:
        if event.stage is Stage.PLUGIN_CONFIGURED:
            self.run.plugins_configured.add(event.line)
        elif event.stage is not Stage.INTERRUPT or event.stage not in self.run.stages:
            self.run.stages[event.stage] = event

    # Graphs

    def _start_graph(self, name: str, event: Event, *, announced: bool) -> Graph:
        self._graph = self._building = Graph(name, event.line, event.time, announced=announced)
        self._walk = None
        self.run.graphs.append(self._graph)
        return self._graph

    def graph_announced(self, event: events.GraphAnnounced) -> None:
        self._announces_graphs = True
        if event.echo and self._building and not self._building.steps:
            return
        if event.name == "init" and self._walk and self._walk.name == "init" and self._walk.has_open_visits:
            return  # a module that is being loaded builds a subgraph
        self._start_graph(event.name, event, announced=True)

    def _graph_for_step(self, name: str | None, event: Event) -> Graph | None:
        """None for a step of a dynamic subgraph."""
        if self._building:
            return self._building
        # Up to 0.8 nothing announces a graph, and an excerpt can start in the middle of one.
        first_step = name is not None and name.endswith(".ConfigTransformer")
        if self._graph is None or (first_step and not self._announces_graphs):
            return self._start_graph("unknown", event, announced=False)
        return None

    def step_started(self, event: events.StepStarted) -> None:
        if graph := self._graph_for_step(event.name, event):
            graph.start_step(event.name, event.line, event.time)

    def step_finished(self, event: events.StepFinished) -> None:
        if graph := self._graph_for_step(event.name, event):
            graph.finish_step(event.name, event.dump, event.line, event.time)

    def loose_dump(self, event: events.LooseDump) -> None:
        graph = self._building
        if event.graph and not self._announces_graphs and (graph is None or graph.name != event.graph):
            graph = self._start_graph(event.graph, event, announced=False)
        elif self._graph is None:
            graph = self._start_graph("unknown", event, announced=False)
        if graph:
            graph.finish_step(None, event.dump, event.line, event.time)

    def graph_rejected(self, event: events.GraphRejected) -> None:
        graph = self._graph or self._start_graph("unknown", event, announced=False)
        graph.rejected = Step("validation", event.line, event.time, event.time, event.line, event.dump)

    def references(self, event: events.References) -> None:
        if graph := self._graph_for_step(None, event):
            graph.references[event.vertex] = Listing(event.line, event.listing)

    def declared(self, event: events.Declared) -> None:
        config = address_of(event.vertex).config
        if config not in self.run.declared:
            self.run.declared[config] = f"{event.file}:{event.number}"

    def instance_in_graph(self, event: events.InstanceInGraph) -> None:
        if self._building:
            self._building.providers[event.vertex] = event.provider

    def change_planned(self, event: events.ChangePlanned) -> None:
        if self._walk and self._walk.changes_things and event.address in self.run.changes:
            return
        before = self.run.changes.get(event.address)
        if before is None or before.action != event.action:
            self.run.changes[event.address] = Change(event.action, event.line)

    def module_diff(self, event: events.ModuleDiff) -> None:
        known = self.run.actions_by_local_name
        for name, action in event.actions.items():
            known[name] = action if known.get(name, action) == action else ""

    # The walk

    def walk_started(self, event: events.WalkStarted) -> Walk:
        graph = self._building
        name = _GRAPH_OF_WALK.get(event.name, event.name)
        if graph is None or (graph.name in ("init", "apply-check") and graph.name != name):
            graph = self._start_graph(name, event, announced=False)
        elif not graph.announced:
            graph.name = name
        self._building = None
        self._unowned_errors.clear()
        self._walk = graph.walk = Walk(event.name, event.line, event.time)
        return self._walk

    def _walk_for(self, event: Event, name: str = "unknown") -> Walk:
        """Excerpts, and logs below DEBUG, have visits with no start of their walk."""
        if self._walk is None:
            return self.walk_started(events.WalkStarted(event.line, event.time, name))
        if self._walk.name == "unknown" and self._graph:
            self._walk.name = self._graph.name = name
        return self._walk

    def visit_started(self, event: events.VisitStarted) -> None:
        walk = self._walk
        if walk is None or walk.name == "unknown":
            walk = self._walk_for(event, _walk_of_type(event.type))
        walk.start(event.vertex, event.type, event.line, event.time)

    def visit_ended(self, event: events.VisitEnded) -> None:
        if self._walk:
            self._walk.finish(event.vertex, event.line, event.time, event.failed)

    def visit_skipped(self, event: events.VisitSkipped) -> None:
        self._walk_for(event).skipped[event.vertex] = event.line

    def eval_entered(self, event: events.EvalEntered) -> None:
        self._walk_for(event, event.walk).enter_eval_tree(event.vertex, event.line, event.time)

    def eval_exited(self, event: events.EvalExited) -> None:
        if self._unowned_errors:
            self._give_errors_to(event.vertex)
        if self._walk and self._walk.by_eval_tree:
            self._walk.finish(event.vertex, event.line, event.time)

    def _give_errors_to(self, vertex: str) -> None:
        """An `eval` error names no vertex, but the next one of its module to exit is the one that failed."""
        address = address_of(vertex)
        module = without_keys(address.module)
        anywhere = address.kind in ("variable", "provider", "other")
        own = [error for error in self._unowned_errors if anywhere or error.module in (None, module)]
        for error in own:
            # Two vertices can fail at once: each repeats its own error just before it exits.
            if (
                own[-1].summary in error.summary
                or error.summary in own[-1].summary
                or error.line == own[-1].line
            ):
                error.vertex = vertex
                self._unowned_errors.remove(error)

    def expanded(self, event: events.Expanded) -> None:
        if self._walk:
            self._walk.expand(event.vertex)

    def slot_taken(self, event: events.SlotTaken) -> None:
        if self._walk:
            self._walk.take_slot(event.address, event.line, event.time)

    def call_started(self, event: events.CallStarted) -> None:
        walk = self._walk_for(event, "unknown" if event.action == "read" else "apply")
        walk.call(event.address, event.action, event.line, event.time)

    def apply_scope(self, event: events.ApplyScope) -> None:
        if self._walk:
            self._walk.note_scope(event.module)

    def local_call_started(self, event: events.LocalCallStarted) -> None:
        walk = self._walk_for(event, "apply")
        address = walk.locate(event.name) or self._only_vertex_named(event.name) or event.name
        walk.call(address, None, event.line, event.time)

    def _only_vertex_named(self, local: str) -> str | None:
        vertices = self._graph.references if self._graph else ()
        found = {address_of(vertex).text for vertex in vertices if vertex.endswith(local)}
        found = {address for address in found if address_of(address).local == local}
        return found.pop() if len(found) == 1 else None

    def tainted(self, event: events.Tainted) -> None:
        self.run.tainted.setdefault(event.address, event.line)

    def waits(self, event: events.Waits) -> None:
        self._walk_for(event).note_waits(event)

    def progress(self, event: events.Progress) -> None:
        # Console lines have no time. Where no record lends one, the durations that they state make a clock.
        now = event.time or self._console_clock
        key = event.address, event.action
        work = self.run.console.get(key)
        if work is None:
            work = ConsoleWork(
                event.address, event.action, event.line, now - (event.seconds or 0), event.timed
            )
            self.run.console[key] = work
        work.id = event.id or work.id
        if event.seconds is not None:
            work.seconds = event.seconds
            self._console_clock = max(self._console_clock, work.start + event.seconds)
        if event.phase in ("done", "failed"):
            work.end = now if event.timed else work.start + (work.seconds or 0)
            work.end_line, work.failed = event.line, event.phase == "failed"

    # Trouble

    def diagnostic(self, event: events.Diagnostic) -> None:
        self.run.diagnostics[event.line, event.part] = event
        if event.origin == "hint":
            self._hint = event
        elif event.origin == "eval" and event.vertex is None:
            self._unowned_errors = [*self._unowned_errors[-100:], event]
            if self._hint and event.line <= self._hint.line + 1:  # at DEBUG no exit will name the vertex
                event.vertex = self._hint.vertex

    def panic(self, event: events.Panic) -> None:
        self.run.panics[event.line] = event
        recent = self.run.recent_lines.get(event.plugin or "", ())
        self.run.lines_before_panic[event.line] = [line for line in recent if line.line < event.line]

    def vertex_panicked(self, event: events.VertexPanicked) -> None:
        self.run.panicked = self.run.panicked or event

    def inconsistency(self, event: events.Inconsistency) -> None:
        self.run.inconsistencies[event.line] = event

    # Providers

    def plugin_started(self, event: events.PluginStarted) -> None:
        self.run.plugin_starts.append(event)

    def plugin_exited(self, event: events.PluginExited) -> None:
        self.run.plugin_exits[event.line] = event

    def rpc(self, event: events.Rpc) -> None:
        self.run.rpcs.append(event)

    def http_message(self, event: events.HttpMessage) -> None:
        self.run.http[event.line] = event

    def provider_line(self, event: events.ProviderLine) -> None:
        run = self.run
        if event.plugin not in run.recent_lines:
            run.recent_lines[event.plugin] = deque(maxlen=6)
        run.recent_lines[event.plugin].append(event)
        if event.level.startswith("ERR") and len(run.provider_errors) < _MOST_PROVIDER_ERRORS:
            run.provider_errors.append(event)
        key = event.plugin, _NUMBERS.sub("#", event.text)
        if repeat := run.repeats.get(key):
            repeat.last = event
            repeat.count += 1
        else:
            if len(run.repeats) >= _MOST_REPEATS:
                commonest = sorted(run.repeats.items(), key=lambda item: -item[1].count)
                run.repeats = dict(commonest[: _MOST_REPEATS // 4])
            run.repeats[key] = Repeat(event, event)


def _walk_of_type(vertex_type: str) -> str:
    for word, walk in (
        ("ApplyableResource", "apply"),
        ("NodeDestroyResource", "apply"),
        ("Plannable", "plan"),
    ):
        if word in vertex_type:
            return walk
    return "validate" if "Validatable" in vertex_type else "unknown"


# Each public method takes the type of event that it is annotated with.
HANDLERS: dict[type[Event], Callable[[Recorder, Any], object]] = {
    method.__annotations__["event"]: method for name, method in vars(Recorder).items() if name[0] != "_"
}
