"""Runs, their graphs, each graph's build steps and its walk, and where the rest of the time went."""

from collections.abc import Hashable
from functools import lru_cache
from typing import TYPE_CHECKING

from tftui.parse.events import Stage
from tftui.tui.line import Line
from tftui.tui.panes.pane import ListPane, Row
from tftui.tui.timeline.runs import RunRows
from tftui.tui.timeline.view import Entry, View

if TYPE_CHECKING:
    from tftui.tui.app import Explorer


class Timeline(ListPane):
    heading = "2 Timeline"

    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self._view = View(explorer.session)
        self._rows_for = lru_cache(maxsize=1)(lambda diagnosis: RunRows(self._view))
        self._shown: tuple[object, ...] = ()

    def basis(self) -> Hashable:
        session = self.session
        folds = frozenset(self._view.open.items())
        runs = len(session.snapshot.diagnoses)
        return session.diagnosis, runs, folds, session.plumbing, self._view.slowest_first, self.text_width

    def sync(self) -> None:
        chosen = self.session.selection
        where = chosen.run, chosen.graph, chosen.step, chosen.address
        moved = where != self._shown
        if moved:
            if self.session.following:
                self._view.open = {}
            self._view.open["graph", chosen.graph] = True
            if chosen.step is not None:
                self._view.open["build", chosen.graph] = True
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
                self.go_to(("graph", chosen.graph) if chosen.graph else ("run", chosen.run))
            self._shown = where

    def build(self) -> list[Row]:
        self._view.width = self.text_width
        return self._rows_for(self.session.diagnosis).rows()

    def draw(self, row: Row) -> Line:
        entry: Entry = row.item
        return entry.draw()

    def captions(self) -> tuple[str, str]:
        notes = ["slowest first"] * self._view.slowest_first + [f"×{1 / self._view.window.size:.0f}"] * (
            self._view.window.size < 1
        )
        return " ".join(notes), self.position()

    def why_empty(self) -> str:
        diagnosis = self.session.diagnosis
        if diagnosis.live:
            return "No graphs yet."
        stopped = (
            diagnosis.run.has_banner
            and diagnosis.outcome != "succeeded"
            and Stage.PLANNING not in diagnosis.run.stages
        )
        return (
            "The run stopped before it built a graph."
            if stopped
            else "This log has no graphs. TF_LOG=TRACE records them."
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
            self._view.open[self.row.key] = not self._view.is_open(self.row.key)
            self.chosen(self.row)
            self.make_room_below()
        elif self.row and self.row.selectable:
            self.chosen(self.row)
            self.explorer.focus_on("inspector")

    def do_close(self) -> None:
        if self.row and self.row.item.folds and self._view.is_open(self.row.key):
            self.do_open()
        elif self.row and self.go_to(self.row.item.parent):
            self.move(0)

    def do_sort(self) -> None:
        self._view.slowest_first = not self._view.slowest_first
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
        self._view.window.zoom(0.5, around)

    def do_zoom_out(self) -> None:
        self._view.window.zoom(2, None)

    def do_pan_left(self) -> None:
        self._view.window.pan(-0.25)

    def do_pan_right(self) -> None:
        self._view.window.pan(0.25)
