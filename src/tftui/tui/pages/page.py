"""Builds the rows of a page."""

from collections.abc import Callable
from dataclasses import dataclass

from tftui.analysis.calls import HttpCall
from tftui.analysis.finding import Finding
from tftui.analysis.timing import short_provider
from tftui.model.address import address_of
from tftui.tui.line import Line, Span, text_line, wrap
from tftui.tui.palette import glyph, line_number, state_style
from tftui.tui.panes.pane import Row
from tftui.tui.session import Session

Note = tuple[str, int | None]  # a few words on a link, and the line that shows them


@dataclass(slots=True)
class Link(Row):
    """A row that Enter follows."""

    target: str | Finding | HttpCall = ""


class Page:
    def __init__(self, session: Session, width: int, *, tall: bool = False) -> None:
        self.session = session
        self.width = width
        self.tall = tall  # there is room for more than the gist
        self.rows: list[Row] = []
        self.module = ""  # names in this module are shown without it
        self._section = ""

    def add(self, line: Line | Callable[[], Line], log_line: int | None = None) -> None:
        self.rows.append(Row(line, (self._section, len(self.rows)), log_line))

    def heading(self, text: str, note: str = "") -> None:
        self._section = text
        self.rows.append(Row(Line(after=[(text, "bold"), (f"  {note}", "dim")]), selectable=False))

    def text(
        self,
        text: str,
        style: str = "",
        *,
        line: int | None = None,
        lead: Span = ("", ""),
        most: int = 2000,
        target: Finding | None = None,
    ) -> None:
        """Wrapped, and without its middle if it takes more than `most` rows. `lead` goes before it."""
        room = self.width - len(lead[0]) - (len(f" L{line}") if line else 0)
        parts = wrap(text, room, most + 1)
        if len(parts) > most > 1:  # an error's cause is at its end
            parts[most - 1 :] = ["…" + " ".join(text[-1000:].split())[-(room - 1) :]]
        elif len(parts) > most:
            parts = wrap(text, room, most)
        for index, part in enumerate(parts):
            first = not index
            shown = Line(
                [lead if first else (" " * len(lead[0]), "")],
                after=[(part, style)],
                right=line_number(line) * first,
            )
            if target and first:
                self.rows.append(
                    Link(
                        shown, ("finding", target.kind, target.line, target.message[:40]), line, target=target
                    )
                )
            else:
                self.add(shown, line)

    def note(self, text: str) -> None:
        for part in wrap(text, self.width):
            self.add(text_line(part, "dim"))

    def link(
        self,
        address: str,
        lead: str,
        note: Note | Callable[[], Note] = ("", None),
        *,
        name: str | None = None,
    ) -> None:
        """`note` may be a function, which is called only if the row comes into view."""
        module = self.module

        def draw() -> Line:
            state = self.session.outline.state(address)
            words, row.line = note() if callable(note) else note
            shown = name or address
            if module and address_of(shown).module == module:
                shown = shown[len(module) + 1 :]
            right = [(words, "dim"), (f" {state:>8}" if state else "", state_style(state))]
            return Line([(lead, "dim"), glyph(state)], (short_provider(shown), ""), right=right)

        row = Link(draw, (self._section, name or address), target=address)
        self.rows.append(row)
