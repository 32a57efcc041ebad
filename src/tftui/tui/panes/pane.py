"""A titled pane with a cursor, and the kind that holds a list of rows."""

from collections.abc import Hashable, Sequence
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from textual import events

from tftui.text import harmless
from tftui.tui.line import Line, Span, crop, fit, shorten, text_line, width_of, wrap
from tftui.tui.palette import ACCENT
from tftui.tui.panes.canvas import Canvas

if TYPE_CHECKING:
    from tftui.tui.app import Explorer


class Pane(Canvas):
    heading = ""

    @property
    def is_focused(self) -> bool:
        return self.explorer.focus_name == self.pane_name

    @property
    def rows_high(self) -> int:
        return max(1, self.place.height - 1)

    @property
    def text_width(self) -> int:
        """Without the rule on the left, the cursor's mark and a margin."""
        return max(1, self.place.width - 2 - (self.place.x > 0))

    def sync(self) -> None:
        """Catch up with the session."""

    def visible_lines(self) -> tuple[list[Line], int | None]:
        """What is in view, and which of it the cursor is on."""
        raise NotImplementedError

    def captions(self) -> tuple[str, str]:
        """For the title rule: after the heading, and at its right end."""
        return "", ""

    def move(self, rows: int) -> None:
        raise NotImplementedError

    def click_row(self, row: int) -> None:
        raise NotImplementedError

    def log_line(self) -> int | None:
        """Where `4` opens the log, if the row under the cursor has a line of its own."""
        return None

    def to_copy(self) -> str | Sequence[int] | None:
        """Text, or lines of the log. None to copy the inspector's page."""
        return None

    def do_open(self) -> None:
        """Enter."""

    def do_down(self) -> None:
        self.move(1)

    def do_up(self) -> None:
        self.move(-1)

    def do_page_down(self) -> None:
        self.move(max(1, self.rows_high - 1))

    def do_page_up(self) -> None:
        self.move(-max(1, self.rows_high - 1))

    def paint(self) -> list[list[Span]]:
        lines, cursor = self.visible_lines()
        lines += [Line()] * (self.rows_high - len(lines))
        rule: list[Span] = [("│", "dim")] if self.place.x else []
        painted = [self._title_rule()]
        for index, spans in enumerate(fit(lines, self.text_width)):
            if index == cursor and self.is_focused:
                spans = [("›" + "".join(text for text, _ in spans) + " ", "reverse")]
            else:
                spans = [("›", f"bold {ACCENT}") if index == cursor else (" ", ""), *spans, (" ", "")]
            painted.append(rule + spans)
        return painted

    def _title_rule(self) -> list[Span]:
        width = self.place.width
        caption, note = map(harmless, self.captions())
        style = f"bold {ACCENT}" if self.is_focused else ""
        left: list[Span] = [("┬─" if self.place.x else "─", "dim"), (f" {self.heading} ", style)]
        right: list[Span] = [(f" {note} ", ""), ("─", "dim")] if note else []
        if width_of(left + right) + min(len(caption), 24) + 2 > width:
            right = []
        if caption:
            left += ("· ", "dim"), (shorten(caption, width - width_of(left + right) - 4) + " ", "")
        return crop([*left, ("─" * max(0, width - width_of(left + right)), "dim"), *right], width)

    def on_click(self, event: events.Click) -> None:
        self.explorer.click_pane(self, event.y - 1, again=event.chain > 1)

    def on_mouse_scroll_down(self, event: events.MouseScrollDown) -> None:
        self.move(3)
        self.explorer.redraw()

    def on_mouse_scroll_up(self, event: events.MouseScrollUp) -> None:
        self.move(-3)
        self.explorer.redraw()


@dataclass(slots=True)
class Row:
    item: Any  # a `Line`, or whatever the pane's `draw` makes one from when the row comes into view
    key: Hashable = None  # what the cursor stays on when the rows are built again
    line: int | None = None
    selectable: bool = True


class ListPane(Pane):
    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self.rows: Sequence[Row] = []
        self.cursor = 0
        self.top = 0
        self._built_from: Hashable = object()
        self._indexed: Sequence[Row] = ()
        self._index_of: dict[Hashable, int] = {}

    def basis(self) -> Hashable:
        """All that the rows depend on."""
        raise NotImplementedError

    def build(self) -> Sequence[Row]:
        raise NotImplementedError

    def draw(self, row: Row) -> Line:
        line: Line = row.item() if callable(row.item) else row.item
        return line

    def why_empty(self) -> str:
        return ""

    def chosen(self, row: Row) -> None:
        """The user has moved the cursor to the row."""

    @property
    def row(self) -> Row | None:
        return self.rows[self.cursor] if self.cursor < len(self.rows) else None

    def sync(self) -> None:
        basis = self.basis()
        if basis == self._built_from:
            return
        key, height = self.row.key if self.row else None, self.cursor - self.top
        self._built_from, self.rows = basis, self.build()
        if not self.go_to(key):
            self.cursor = max(0, min(self.cursor, len(self.rows) - 1))
        self.top = max(0, self.cursor - height)  # the row stays where it was on screen

    def go_to(self, key: Hashable) -> bool:
        if key is None:
            return False
        if self.row and self.row.key == key:
            return True
        if self._indexed is not self.rows:
            self._indexed = self.rows
            self._index_of = {row.key: index for index, row in reversed(list(enumerate(self.rows)))}
        index = self._index_of.get(key)
        if index is not None:
            self.cursor = index
        return index is not None

    def move(self, rows: int) -> None:
        target = max(0, min(self.cursor + rows, len(self.rows) - 1))
        ahead = range(target, len(self.rows)) if rows > 0 else range(target, -1, -1)
        behind = range(target, -1, -1) if rows > 0 else range(target, len(self.rows))
        index = next(
            (i for order in (ahead, behind) for i in order if self.rows and self.rows[i].selectable), None
        )
        if index is None or (index == self.cursor and rows):
            self.top = max(0, self.top + (1 if rows > 0 else -1))  # shows headings beyond the last row
        if index is not None:
            self.cursor = index
            self.chosen(self.rows[index])

    def do_first(self) -> None:
        self.move(-len(self.rows))
        self.top = 0

    def do_last(self) -> None:
        self.move(len(self.rows))

    def make_room_below(self) -> None:
        """So that what the cursor's row has just unfolded can be seen."""
        self.top = max(self.top, self.cursor - self.rows_high // 2)

    def click_row(self, row: int) -> None:
        if self.top + row < len(self.rows):
            self.cursor = self.top + row
            self.move(0)

    def log_line(self) -> int | None:
        return self.row.line if self.row else None

    def visible_lines(self) -> tuple[list[Line], int | None]:
        height = self.rows_high
        if not self.rows:
            return [text_line(text, "dim") for text in wrap(self.why_empty(), self.text_width)[:height]], None
        # Half a page at a time: every scroll repaints the pane, which a slow link feels.
        if not self.top <= self.cursor < self.top + height:
            self.top = self.cursor - height // 2
        self.top = max(0, min(self.top, len(self.rows) - height))
        return [self.draw(row) for row in self.rows[self.top : self.top + height]], self.cursor - self.top

    def position(self) -> str:
        """Says so when there is more than fits."""
        return f"{self.cursor + 1:,}/{len(self.rows):,}" if len(self.rows) > self.rows_high else ""
