"""The last row: a prompt being typed, a message, or what can be pressed."""

from collections.abc import Callable
from dataclasses import dataclass

from tftui.tui import keys
from tftui.tui.line import Line, Span, fit, width_of
from tftui.tui.palette import ACCENT
from tftui.tui.panes.canvas import Canvas
from tftui.tui.panes.pane import ListPane

_ALWAYS = ("help", "quit")


@dataclass
class Prompt:
    label: str
    submit: Callable[[str], None]
    changed: Callable[[str], None] = lambda text: None
    text: str = ""

    def edit(self, key: str, typed: str) -> None:
        if key == "backspace":
            self.text = self.text[:-1]
        elif key == "ctrl+u":
            self.text = ""
        elif key == "ctrl+w":
            self.text = self.text.rstrip().rpartition(" ")[0]
        else:
            self.text += typed
        self.changed(self.text)


class Footer(Canvas):
    prompt: Prompt | None = None
    message: str | None = None  # until the next key

    def paint(self) -> list[list[Span]]:
        return fit([self._line()], self.place.width)

    def _line(self) -> Line:
        if self.prompt:
            lead = [(f" {self.prompt.label} ", f"bold {ACCENT}")]
            right = [("Enter accepts  Esc cancels ", "dim")] if len(self.prompt.text) < 30 else []
            return Line(lead, (self.prompt.text, ""), [(" ", "reverse")], right, keep_after=True)
        if self.message:
            return Line(after=[(f" {self.message}", "bold")])
        if notice := self.session.snapshot.notice:
            return Line(after=[(f" Note: {notice}", "bold yellow")], right=[("? help ", "dim")])
        usable = [
            key for key in keys.hints(self.explorer.focus_name) if self.explorer.actions.is_useful(key.action)
        ]
        pane = self.explorer.panes[self.explorer.focus_name]
        if isinstance(pane, ListPane) and not pane.rows:
            usable = [key for key in usable if key.where == keys.ANYWHERE]
        last = [span for key in usable if key.action in _ALWAYS for span in _hint(key)]
        spans: list[Span] = []
        for key in usable:
            if key.action not in _ALWAYS and width_of(spans + _hint(key) + last) < self.place.width:
                spans += _hint(key)
        return Line(after=spans + last)


def _hint(key: keys.Key) -> list[Span]:
    return [(f" {key.label.split()[0]}", f"bold {ACCENT}"), (f" {key.hint} ", "")]
