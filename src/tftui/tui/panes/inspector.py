"""Follows the selection, and drills into what it refers to."""

from collections.abc import Hashable
from typing import TYPE_CHECKING

from tftui.analysis.calls import HttpCall
from tftui.analysis.finding import Finding
from tftui.analysis.timing import short_provider
from tftui.model.address import address_of
from tftui.tui.line import Line
from tftui.tui.pages import findings, overview
from tftui.tui.pages.address import address_page, chain_page
from tftui.tui.pages.page import Link, Page
from tftui.tui.panes.pane import ListPane, Row
from tftui.tui.selection import Chain, Selection

if TYPE_CHECKING:
    from tftui.tui.app import Explorer


class Inspector(ListPane):
    heading = "3 Inspector"

    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self._about: Hashable = None
        self._return_to: Hashable = None
        self._cursor_moved = False

    def basis(self) -> Hashable:
        session = self.session
        return session.diagnosis, session.selection, session.plumbing, self.text_width, self.rows_high > 18

    def build(self) -> list[Row]:
        return self._page(self.text_width).rows

    def _page(self, width: int) -> Page:
        page, chosen = (
            Page(self.session, width, tall=self.rows_high > 18 or width > 1000),
            self.session.selection,
        )
        if isinstance(chosen.topic, Finding):
            findings.in_full(page, chosen.topic)
        elif isinstance(chosen.topic, Chain):
            chain_page(page, chosen.topic)
        elif (
            chosen.topic == "step"
            and chosen.graph
            and chosen.step is not None
            and chosen.step < len(chosen.graph.steps)
        ):
            overview.step_page(page, chosen.graph, chosen.step)
        elif chosen.topic == "graph" and chosen.graph:
            overview.graph_page(page, chosen.graph)
        elif chosen.address and chosen.topic is None:
            address_page(page, chosen.address)
        else:
            overview.run_page(page)
        return page

    def sync(self) -> None:
        super().sync()
        chosen = self.session.selection
        about = (
            chosen.run,
            chosen.address,
            chosen.topic,
            chosen.topic in ("step", "graph") and (chosen.graph, chosen.step),
        )
        if about != self._about:
            self._about, self.top = about, 0
            self._cursor_moved = self.go_to(self._return_to)
            self._return_to = None
        if not self._cursor_moved:
            self.top, self.cursor = 0, self._likeliest_row()

    def _likeliest_row(self) -> int:
        """Where Enter should lead: to the address's own error, or else along its first link."""
        for index, row in enumerate(self.rows[: self.rows_high]):
            target = row.target if isinstance(row, Link) else None
            if isinstance(target, str) or (isinstance(target, Finding) and target.severity == "error"):
                return index
        return 0

    def visible_lines(self) -> tuple[list[Line], int | None]:
        lines, cursor = super().visible_lines()
        return lines, cursor if self.is_focused else None

    def captions(self) -> tuple[str, str]:
        session = self.session
        crumbs = [_crumb(selection) for selection, _ in session.trail[-4:]]
        caption = " › ".join([*crumbs, _crumb(session.selection)]) if crumbs else ""
        graph, step = session.selection.graph, session.selection.step
        note = graph.name if graph else ""
        if graph and graph.steps:
            note += f" · step {len(graph.steps) if step is None else step + 1}/{len(graph.steps)}"
        below = len(self.rows) - self.top - self.rows_high
        more = f"{below:,} more below" if below > 0 else f"{self.top:,} more above" if self.top else ""
        return caption, " · ".join(filter(None, (more, "" if crumbs else note)))

    def chosen(self, row: Row) -> None:
        self.session.following = False
        self._cursor_moved = True

    def log_line(self) -> int | None:
        own = super().log_line() if self.is_focused and self._cursor_moved else None
        return own or next((row.line for row in self.rows[:1]), None)

    def to_copy(self) -> str:
        return "\n".join(self.draw(row).plain for row in self._page(2000).rows[:500])

    def do_open(self) -> None:
        row = self.row
        if not isinstance(row, Link):
            if row and row.line:
                self._cursor_moved = True
                self.explorer.actions.do_log()
        elif isinstance(row.target, HttpCall):
            self.explorer.actions.show_exchange(row.target)
        elif isinstance(row.target, Finding):
            self.session.drill(row.key, topic=row.target)
        else:
            self.session.drill(row.key, address=row.target)

    def step_back(self) -> None:
        self._return_to, self._about = self.session.back(), None


def _crumb(selection: Selection) -> str:
    if isinstance(selection.topic, Finding):
        return selection.topic.kind
    if isinstance(selection.topic, Chain):
        return "why"
    return selection.topic or short_provider(address_of(selection.address or "").local)
