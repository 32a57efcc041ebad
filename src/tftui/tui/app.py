"""The app: it holds the panes, sends each key to its action, and redraws."""

from collections.abc import Iterator, Sequence
from typing import ClassVar

from textual import events
from textual.app import App
from textual.binding import BindingType
from textual.message import Message

from tftui.output import ascii_only
from tftui.tui import keys, layout
from tftui.tui.actions import Actions
from tftui.tui.loader import Loader, Snapshot
from tftui.tui.pages.texts import Text
from tftui.tui.panes.api import ApiCalls
from tftui.tui.panes.canvas import Canvas
from tftui.tui.panes.footer import Footer, Prompt
from tftui.tui.panes.header import Header
from tftui.tui.panes.inspector import Inspector
from tftui.tui.panes.log import LogView
from tftui.tui.panes.pane import Pane
from tftui.tui.panes.picker import Picker
from tftui.tui.panes.problems import Problems
from tftui.tui.panes.reader import Reader
from tftui.tui.panes.timeline import Timeline
from tftui.tui.panes.tree import Tree
from tftui.tui.session import Session


class Changed(Message):
    """Sent from other threads, with a snapshot or without."""

    def __init__(self, snapshot: Snapshot | None = None) -> None:
        super().__init__()
        self.snapshot = snapshot


class Explorer(App[str], inherit_bindings=False):
    """Exits with an error's text, or with None."""

    CSS_PATH = "explorer.tcss"
    ENABLE_COMMAND_PALETTE = False
    BINDINGS: ClassVar[list[BindingType]] = []
    TITLE = "tftui"

    def __init__(self, loader: Loader, snapshot: Snapshot, *, writer_is_piped: bool = False) -> None:
        super().__init__(ansi_color=True)
        self.loader = loader
        self.session = Session(loader.ingest, snapshot)
        self.actions = Actions(self)
        self.writer_is_piped = writer_is_piped
        self.ascii_only = ascii_only()
        self.focus_name = "tree"
        self.zoomed = False
        self.came_from: list[str] = []  # the panes that Esc returns to
        self._beside_inspector = "tree"
        self._strip_line: int | None = 0
        self.footer = Footer("footer", self)
        self.inspector = Inspector("inspector", self)
        self.log_view = LogView("log", self)
        self.problems = Problems("problems", self)
        self.picker = Picker("picker", self)
        self.reader = Reader("reader", self)
        others = (
            Tree("tree", self),
            Timeline("timeline", self),
            self.problems,
            ApiCalls("api", self),
        )
        panes = (*others, self.inspector, self.log_view, self.picker, self.reader)
        self.panes: dict[str, Pane] = {pane.pane_name: pane for pane in panes}
        self._canvases: list[Canvas] = [*panes, Header("header", self), self.footer]

    def compose(self) -> Iterator[Canvas]:
        yield from self._canvases

    def on_mount(self) -> None:
        self._clock = self.set_interval(1, self.redraw, pause=True)
        self.loader.prepare = self.session.prepare
        self.redraw()
        self.call_after_refresh(self.loader.start, lambda snapshot: self.post_message(Changed(snapshot)))

    def on_unmount(self) -> None:
        self.loader.stop()

    def on_resize(self) -> None:
        self.call_later(self.redraw)

    def on_changed(self, message: Changed) -> None:
        if snapshot := message.snapshot:
            if snapshot.error and not snapshot.is_log:
                self.exit(snapshot.error)
            self.session.update(snapshot)
        self.redraw()

    def redraw_soon(self) -> None:
        """From any thread."""
        self.post_message(Changed())

    def redraw(self) -> None:
        places = layout.arrange(*self.size, self.focus_name, self._beside_inspector, zoomed=self.zoomed)
        with self.batch_update():
            for canvas in self._canvases:
                canvas.move_to(places.get(canvas.pane_name))
        for canvas in self._canvases:
            if canvas.place:
                if canvas is self.log_view and self.focus_name != "log":
                    self._point_the_strip()
                if isinstance(canvas, Pane):
                    canvas.sync()
                canvas.repaint()
        (self._clock.resume if self.session.is_live else self._clock.pause)()

    def _point_the_strip(self) -> None:
        line = self.actions.line_of_selection()
        if line != self._strip_line:
            self._strip_line = line
            self.log_view.open_at(line)

    # Input

    async def on_event(self, event: events.Event) -> None:
        """Keys come straight here: passing through the widgets would only cost time."""
        if isinstance(event, events.Key) and not event.is_forwarded:
            self.loader.make_way()
            self.footer.message = None
            self._press(event.key, (event.character or "") if event.is_printable else "")
            self.redraw()
        elif isinstance(event, events.Paste):
            if self.footer.prompt:
                self.footer.prompt.edit("", " ".join(event.text.split())[:1000])
                self.redraw()
        else:
            await super().on_event(event)

    def _press(self, name: str, typed: str) -> None:
        pane = self.panes[self.focus_name]
        if self.footer.prompt:
            self._press_in_prompt(self.footer.prompt, name, typed)
        elif key := keys.lookup(self.focus_name, typed.strip() or name):
            owner = pane if key.where != keys.ANYWHERE and hasattr(pane, f"do_{key.action}") else self.actions
            getattr(owner, f"do_{key.action}")()

    def _press_in_prompt(self, prompt: Prompt, name: str, typed: str) -> None:
        moves = {
            "down": 1,
            "tab": 1,
            "ctrl+n": 1,
            "up": -1,
            "shift+tab": -1,
            "ctrl+p": -1,
            "pagedown": 10,
            "pageup": -10,
        }
        if name == "enter":
            self.submit_prompt()
        elif name in ("escape", "ctrl+c") or (name == "backspace" and not prompt.text):
            self._close_prompt()
        elif name not in moves:
            prompt.edit(name, typed)
        elif self.focus_name == "picker":
            self.picker.move(moves[name])

    def click_pane(self, pane: Pane, row: int, *, again: bool) -> None:
        if self.footer.prompt and pane is not self.picker:
            self._close_prompt()
        self.focus_on(pane.pane_name)
        if row >= 0 and again:
            pane.do_open()
        elif row >= 0:
            pane.click_row(row)
        self.redraw()

    # What panes and actions ask of the app

    def focus_on(self, name: str, *, beside: str | None = None) -> None:
        """`beside`: what shares the screen with the inspector, if that is to change."""
        if name in self.came_from:
            del self.came_from[self.came_from.index(name) :]
        elif name in ("tree", "timeline"):
            self.came_from = []
        elif name != self.focus_name:
            self.came_from.append(self.focus_name)
        if name in ("tree", "timeline", "problems") or beside:
            self._beside_inspector = beside or name
        self.focus_name = name

    def say(self, message: str) -> None:
        self.footer.message = message

    def ask(self, prompt: Prompt) -> None:
        self.footer.prompt = prompt

    def submit_prompt(self) -> None:
        if prompt := self.footer.prompt:
            self._close_prompt()
            prompt.submit(prompt.text)

    def _close_prompt(self) -> None:
        self.footer.prompt = None
        if self.focus_name == "picker":
            self.focus_on(self.came_from[-1])

    def read(self, heading: str, text: Text, line: int | None = None, lines: Sequence[int] = ()) -> None:
        self.reader.show(heading, text, line, lines)
        self.focus_on("reader")
