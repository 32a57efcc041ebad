"""Builds the rows of a page."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from tftui.analysis.calls import HttpCall
from tftui.analysis.finding import Finding
from tftui.analysis.timing import short_provider
from tftui.model.address import address_of
from tftui.text import duration
from tftui.tui.line import Line, Span, text_line, wrap
from tftui.tui.palette import glyph, line_number, state_style
from tftui.tui.panes.pane import Row
from tftui.tui.session import Session


@dataclass(slots=True)
class Link(Row):
    """A row that Enter follows."""

    target: str | Finding | HttpCall = ""


class Page:
    def __init__(self, session: Session, width: int) -> None:
        self.session = session
        self.width = width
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
        """Wrapped. `lead` goes before its first row, and the line's number after it."""
        room = self.width - len(lead[0]) - (len(f" L{line}") if line else 0)
        for index, part in enumerate(wrap(text, room, most)):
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
        why: Callable[[], tuple[str, int | None]] | None = None,
        *,
        name: str | None = None,
    ) -> None:
        """`why`: a note on the link and its line, worked out only if the row comes into view."""
        module = self.module

        def draw() -> Line:
            state = self.session.outline.state(address)
            note, row.line = why() if why else ("", None)
            shown = name or address
            if module and address_of(shown).module == module:
                shown = shown[len(module) + 1 :]
            right = [*self._state(address, state), (f"  {note}" if note else "", "dim")]
            return Line([(lead, "dim"), glyph(state)], (short_provider(shown), ""), right=right)

        row = Link(draw, (self._section, name or address), target=address)
        self.rows.append(row)

    def _state(self, address: str, state: str) -> Sequence[Span]:
        resource = self.session.diagnosis.resources.get(address)
        took = f" {duration(resource.seconds)}" if resource and resource.seconds and state == "done" else ""
        return [(state + took, state_style(state))]
