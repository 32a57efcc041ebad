"""A long text on the whole screen."""

from collections.abc import Hashable, Sequence

from tftui.tui.line import Line, text_line, wrap
from tftui.tui.pages.texts import Text
from tftui.tui.panes.pane import ListPane, Row

_MOST_ROWS = 50_000


class Reader(ListPane):
    _text: tuple[tuple[str, str], ...] = ()
    _line: int | None = None
    _lines: Sequence[int] = ()

    def show(self, heading: str, text: Text, line: int | None = None, lines: Sequence[int] = ()) -> None:
        """`line`: where `4` goes. `lines`: those of the log that the text was made from."""
        self.heading, self._text, self._line, self._lines = heading, tuple(text), line, lines
        self.rows, self.cursor, self.top, self._built_from = [], 0, 0, None

    def basis(self) -> Hashable:
        return id(self._text), self.text_width

    def build(self) -> list[Row]:
        parts = (
            (part, style) for text, style in self._text for part in wrap(text, self.text_width, _MOST_ROWS)
        )
        return [Row(part) for part in parts]

    def draw(self, row: Row) -> Line:
        return text_line(*row.item)

    def move(self, rows: int) -> None:
        self.top = self.cursor = max(0, min(self.top + rows, len(self.rows) - self.rows_high))

    def click_row(self, row: int) -> None:
        """It has no cursor."""

    def visible_lines(self) -> tuple[list[Line], int | None]:
        return super().visible_lines()[0], None

    def captions(self) -> tuple[str, str]:
        last = min(len(self.rows), self.top + self.rows_high)
        return "", f"{self.top + 1:,}-{last:,} of {len(self.rows):,}" if len(
            self.rows
        ) > self.rows_high else ""

    def log_line(self) -> int | None:
        return self._line

    def to_copy(self) -> str | Sequence[int]:
        return self._lines or "\n".join(text for text, _ in self._text)
