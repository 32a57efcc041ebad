"""What the keys that work anywhere do."""

from collections.abc import Callable
from functools import partial
from typing import TYPE_CHECKING

from tftui.analysis.calls import HttpCall
from tftui.analysis.finding import Finding
from tftui.tui import copying, layout
from tftui.tui.pages.texts import call_messages, exchange_text, help_text
from tftui.tui.panes.footer import Prompt
from tftui.tui.panes.problems import key_of
from tftui.tui.selection import Chain, home_graph
from tftui.tui.session import Session

if TYPE_CHECKING:
    from tftui.tui.app import Explorer


class Actions:
    def __init__(self, explorer: "Explorer") -> None:
        self._app = explorer
        self._matches: list[str] = []
        self._match = 0

    @property
    def _session(self) -> Session:
        return self._app.session

    def is_useful(self, action: str) -> bool:
        """Whether the footer should spend room on it."""
        app, diagnosis = self._app, self._session.diagnosis
        if action == "back":
            stepping = self._session.selection.step is not None
            return bool(app.came_from or self._session.trail or app.zoomed or stepping)
        if action in ("next_problem", "problems"):
            return bool(diagnosis.findings) and app.focus_name != "reader"
        if action in ("zoom_in", "pan_right"):
            return app.zoomed or app.size.width >= 140
        if action in ("next_match", "whole"):
            return app.log_view.is_searching if action == "next_match" else app.log_view.is_filtered
        if action == "api":
            return bool(diagnosis.calls.http)
        if action == "zoom" and app.zoomed:
            return False
        return app.focus_name in layout.MAIN or action not in ("why", "zoom", "find")

    # Panes

    def do_tree(self) -> None:
        self._app.focus_on("tree")

    def do_timeline(self) -> None:
        self._app.focus_on("timeline")

    def do_inspector(self) -> None:
        self._app.focus_on("inspector")

    def do_api(self) -> None:
        self._app.focus_on("api")

    def do_problems(self) -> None:
        self._app.focus_on("problems")
        findings = self._session.diagnosis.findings
        if findings and not isinstance(self._session.selection.topic, Finding):
            here = self._session.diagnosis.findings_at.get(self._session.selection.address or "", findings)
            self._session.select_finding(here[0])

    def do_log(self) -> None:
        if self._app.focus_name != "log":
            self._app.log_view.open_at(self.line_of_selection())
            self._app.focus_on("log")

    def line_of_selection(self) -> int | None:
        """None stands for the live end."""
        app = self._app
        if self._session.following and (self._session.is_live or not self._session.snapshot.is_log):
            return None
        app.inspector.sync()
        own = None if app.focus_name in ("tree", "log") else app.panes[app.focus_name].log_line()
        return own or app.inspector.log_line() or self._session.selection.run.line

    def do_next_pane(self, step: int = 1) -> None:
        app = self._app
        order = ("problems", "inspector") if app.problems.place and app.inspector.place else layout.MAIN
        index = order.index(app.focus_name) + step if app.focus_name in order else 0
        app.focus_on(order[index % len(order)])

    def do_previous_pane(self) -> None:
        self.do_next_pane(-1)

    def do_zoom(self) -> None:
        self._app.zoomed = not self._app.zoomed

    def do_help(self) -> None:
        if self._app.focus_name == "reader" and self._app.reader.heading == "Help":
            self.do_back()
        else:
            self._app.read("Help", help_text(self._app.focus_name))

    def do_back(self) -> None:
        app = self._app
        if app.focus_name == "log" and app.log_view.leave_search():
            return
        if self._session.trail and app.focus_name in layout.MAIN:
            app.inspector.step_back()
        elif app.zoomed and app.focus_name in layout.MAIN:
            app.zoomed = False
        elif app.came_from:
            leaving = app.focus_name
            app.focus_on(app.came_from[-1])
            if app.focus_name == "problems" and (row := app.problems.row) and row.selectable:
                app.problems.chosen(row)
            if leaving == "problems" and self._session.selection.address:
                self._session.select()
        elif self._session.selection.step is not None:
            self._session.select(graph=home_graph(self._session.diagnosis), step=None)

    def show_exchange(self, call: HttpCall) -> None:
        lines = [
            line for message in call_messages(call) for line in range(message.line, message.last_line + 1)
        ]
        self._app.read("API call", exchange_text(self._session.ingest, call), call.request.line, lines)

    def inspect(self, address: str | None, otherwise: str) -> None:
        if address is None:
            self._app.say(otherwise)
        else:
            self._session.select(address=address, step=None)
            self._app.focus_on("inspector", beside="tree")

    # The selection

    def _pick(self, heading: str, label: str, then: Callable[[str], None]) -> None:
        picker = self._app.picker

        def submit(text: str) -> None:
            picker.sync()
            if picker.row:
                then(picker.row.item)
            else:
                self._app.say(f"No vertex matches {text!r}.")

        picker.heading = heading
        picker.look_for("")
        self._app.focus_on("picker")
        self._app.ask(Prompt(label, submit, picker.look_for))

    def do_find(self) -> None:
        self._pick("Find a vertex", "/", self._found)

    def _found(self, address: str) -> None:
        self._matches = list(self._app.picker.matches)
        self._match = self._matches.index(address)
        step = self._session.selection.step
        self.inspect(address, "")
        self._session.select(step=step)

    def do_next_match(self, step: int = 1) -> None:
        if not self._matches:
            self._app.say("Press / to find a vertex first.")
            return
        self._match = (self._match + step) % len(self._matches)
        self._session.select(address=self._matches[self._match])
        self._app.say(f"Match {self._match + 1:,} of {len(self._matches):,}")

    def do_previous_match(self) -> None:
        self.do_next_match(-1)

    def do_why(self) -> None:
        start = self._session.selection.address
        node = self._session.outline.nodes.get(start or "")
        if not start or (node and node.is_group):
            self._app.say("Select a resource, a variable or an output first.")
            return

        if self._session.configuration_links is None and not (
            self._session.links and self._session.links.direct
        ):
            self._app.say("This log has no graph, so it cannot tell. TF_LOG=TRACE records one.")
            return

        def show(goal: str) -> None:
            self._session.drill(None, topic=Chain(start, goal))
            self._app.focus_on("inspector")

        self._pick("Why does it wait for…", "why", show)

    def do_next_problem(self, step: int = 1) -> None:
        session, findings = self._session, self._session.diagnosis.findings
        if not findings:
            self._app.say("No problems found in this run.")
            return
        topic, keys = session.selection.topic, [key_of(finding) for finding in findings]
        here = keys.index(key_of(topic)) if isinstance(topic, Finding) and key_of(topic) in keys else None
        if here is None and topic is None and session.following and findings[0].severity == "error":
            here = 0  # the screen opened on it
        index = (0 if step > 0 else -1) if here is None else here + step
        finding = findings[index % len(findings)]
        session.select_finding(finding)
        if self._app.focus_name == "log":
            self._app.log_view.open_at(finding.line)
        elif not self._app.inspector.place:
            self._app.focus_on("inspector")
        self._app.say(f"Problem {index % len(findings) + 1:,} of {len(findings):,}. 5 lists them all.")

    def do_previous_problem(self) -> None:
        self.do_next_problem(-1)

    def do_next_step(self, direction: int = 1) -> None:
        stop = self._session.neighbouring_step(direction)
        if stop is None:
            has_steps = any(graph.steps for graph in self._session.selection.run.graphs)
            self._app.say(
                f"No {'later' if direction > 0 else 'earlier'} step has a dump."
                if has_steps
                else "This run has no build steps. TF_LOG=TRACE records them."
            )
            return
        graph, step = stop
        on_steps = self._app.focus_name == "timeline" or self._session.selection.topic in ("step", "graph")
        self._session.select(
            graph=graph, step=step, topic=("graph" if step is None else "step") if on_steps else None
        )

    def do_previous_step(self) -> None:
        self.do_next_step(-1)

    def do_plumbing(self) -> None:
        self._session.plumbing = not self._session.plumbing
        self._app.say(f"Plumbing is {'shown' if self._session.plumbing else 'folded away'}.")

    def do_follow(self) -> None:
        session = self._session
        if not (session.snapshot.live or session.snapshot.loading):
            self._app.say("This log is not growing, so there is no live end to follow.")
            return
        session.following = not session.following
        if session.following:
            session.go_home()
            self._app.log_view.follow_end()
        self._app.say("Following the live end." if session.following else "Not following. f resumes.")

    # Leaving, and taking text along

    def do_copy(self) -> None:
        copying.copy(self._app)

    def do_save(self) -> None:
        self._app.ask(Prompt("Save to:", partial(copying.save, self._app), text="tftui-copy.txt"))

    def do_suspend(self) -> None:
        if self._app.writer_is_piped and self._session.ingest.source.writer_alive:
            self._app.say("Ctrl-Z is refused: it would freeze Terraform mid-run. q leaves it running.")
        else:
            self._app.action_suspend_process()

    def do_quit(self) -> None:
        self._app.exit()
