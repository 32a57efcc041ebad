"""Every key, in one table that feeds dispatch, the footer, the help screen and the docs."""

from typing import NamedTuple

ANYWHERE = "anywhere"
MOVING = "moving"


class Key(NamedTuple):
    keys: str  # Textual's names, or the characters themselves, separated by spaces
    action: str  # a method `do_ACTION` of the focused pane, or else of the app
    does: str
    where: str = ANYWHERE  # or the name of a pane
    hint: str = ""  # its word in the footer

    @property
    def label(self) -> str:
        return " ".join(_LABELS.get(key, key) for key in self.keys.split())


_LABELS = {
    **{"enter": "Enter", "escape": "Esc", "backspace": "Backspace", "tab": "Tab", "shift+tab": "Shift-Tab"},
    **{"up": "Up", "down": "Down", "left": "Left", "right": "Right", "home": "Home", "end": "End"},
    **{"pageup": "PgUp", "pagedown": "PgDn", "space": "Space", "ctrl+c": "Ctrl-C", "ctrl+z": "Ctrl-Z"},
}

KEYS = (
    Key("enter l right", "open", "Open a node, or inspect it", "tree", "open"),
    Key("h left", "close", "Close the node, or go to its parent", "tree"),
    Key("enter l right", "open", "Open a row, or inspect it", "timeline", "open"),
    Key("h left", "close", "Close the row, or go to its parent", "timeline"),
    Key("s", "sort", "Sort the bars by start, or slowest first", "timeline", "sort"),
    Key("+ =", "zoom_in", "Zoom the time axis in", "timeline", "zoom"),
    Key("-", "zoom_out", "Zoom the time axis out", "timeline"),
    Key("> .", "pan_right", "Pan to later", "timeline", "pan"),
    Key("< ,", "pan_left", "Pan to earlier", "timeline"),
    Key("enter l right", "open", "Follow a reference, or open the row's call or line", "inspector", "follow"),
    Key("h left", "back", "Back along the references followed", "inspector"),
    Key("/", "search", "Search for text, or else a regular expression", "log", "search"),
    Key("n", "next_match", "Next match", "log", "next"),
    Key("N", "previous_match", "Previous match", "log"),
    Key("enter", "open", "Open a fold, or the record raw and wrapped", "log", "open"),
    Key("s", "scope", "Only the selection's lines, on or off", "log", "scope"),
    Key("v", "level", "Raise the lowest level shown", "log", "level"),
    Key("o", "whole", "The same place in the whole log", "log", "whole"),
    Key("i", "inspect", "Select the vertex that the line is about", "log", "inspect"),
    Key(":", "go_to_line", "Go to a line number", "log"),
    Key("p", "folds", "Folding of dumps, bodies and wait lines, on or off", "log"),
    Key("l right", "right", "Scroll right", "log"),
    Key("h left", "left", "Scroll left", "log"),
    Key("enter l right", "open", "Go to the problem's resource", "problems", "go to"),
    Key("enter l right", "open", "Show the request and its response", "api", "open"),
    Key("s", "sort", "Trouble first, slowest first, or grouped by operation", "api", "sort/group"),
    Key("i", "inspect", "Select the call's resource", "api", "inspect"),
    Key("escape backspace", "back", "Back", hint="back"),
    Key("/", "find", "Find a vertex as you type", hint="find"),
    Key("n", "next_match", "Next vertex that matched"),
    Key("N", "previous_match", "Previous vertex that matched"),
    Key("e", "next_problem", "Next problem", hint="problem"),
    Key("E", "previous_problem", "Previous problem"),
    Key("w", "why", "Why: pick a second vertex, and see the chain between them", hint="why"),
    Key("[", "previous_step", "Previous build step"),
    Key("]", "next_step", "Next build step", hint="step"),
    Key("1", "tree", "Tree"),
    Key("2", "timeline", "Timeline"),
    Key("3", "inspector", "Inspector"),
    Key("4", "log", "Log, at the selection's line", hint="log"),
    Key("5", "problems", "Problems", hint="problems"),
    Key("6", "api", "API calls", hint="API"),
    Key("tab", "next_pane", "Next pane"),
    Key("shift+tab", "previous_pane", "Previous pane"),
    Key("z", "zoom", "Give the pane the whole screen, on or off", hint="zoom"),
    Key("p", "plumbing", "Show plumbing vertices and idle steps, on or off"),
    Key("f", "follow", "Follow the live end, on or off"),
    Key("y", "copy", "Copy the view, with secrets masked (OSC 52)"),
    Key("Y", "save", "Save that text to a file"),
    Key("?", "help", "Help", hint="help"),
    Key("q ctrl+c", "quit", "Quit", hint="quit"),
    Key("ctrl+z", "suspend", "Suspend, unless a piped run is alive"),
    Key("j down", "down", "Down", MOVING),
    Key("k up", "up", "Up", MOVING),
    Key("pagedown space", "page_down", "A page down", MOVING),
    Key("pageup b", "page_up", "A page up", MOVING),
    Key("g home", "first", "To the top", MOVING),
    Key("G end", "last", "To the bottom", MOVING),
)

SECTIONS = {
    ANYWHERE: "Anywhere",
    MOVING: "Moving",
    "tree": "Tree",
    "timeline": "Timeline",
    "inspector": "Inspector",
    "log": "Log",
    "problems": "Problems",
    "api": "API calls",
}

_MOST_USEFUL = ("find", "next_problem", "api", "log", "why", "problems", "zoom", "help", "quit")
_BY_PLACE = {(key.where, name): key for key in KEYS for name in key.keys.split()}


def lookup(pane: str, name: str) -> Key | None:
    return _BY_PLACE.get((pane, name)) or _BY_PLACE.get((ANYWHERE, name)) or _BY_PLACE.get((MOVING, name))


def hints(pane: str) -> list[Key]:
    """For the footer, most useful first: the pane's own, then `_MOST_USEFUL`."""
    usable = [key for key in KEYS if key.hint and lookup(pane, key.keys.split()[0]) is key]
    shared = {key.action: key for key in usable if key.where == ANYWHERE and key.action != pane}
    own = [key for key in usable if key.where != ANYWHERE]
    order = ("back", "zoom", "next_step", *_MOST_USEFUL) if pane == "timeline" else ("back", *_MOST_USEFUL)
    return own + [shared[action] for action in dict.fromkeys(order) if action in shared]


def reference() -> str:
    """The page `docs/keys.md`."""
    lines = [
        "# Keys",
        "",
        "`make docs` writes this page from the bindings table. `?` shows the same in the explorer.",
    ]
    for where, title in SECTIONS.items():
        lines += ["", f"## {title}", "", "| Key | Does |", "|---|---|"]
        for key in KEYS:
            if key.where == where:
                lines.append(f"| {' '.join(f'`{name}`' for name in key.label.split())} | {key.does} |")
    return "\n".join(lines) + "\n"
