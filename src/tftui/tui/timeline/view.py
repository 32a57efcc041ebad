"""How the timeline is being looked at, and the kinds of row that all its parts use."""

from collections.abc import Callable, Hashable, Iterator
from dataclasses import dataclass, field
from functools import partial
from typing import Any

from tftui.analysis.work import Work
from tftui.tui.line import Line, Span, wrap
from tftui.tui.panes.pane import Row
from tftui.tui.session import Session
from tftui.tui.timeline.gantt import Window

ROOMY = 44  # columns from which there is room for an axis and for times
WIDE = 70  # and for whole addresses


@dataclass(slots=True)
class Entry:
    draw: Callable[[], Line]
    selects: dict[str, Any] = field(default_factory=dict)
    parent: Hashable = None
    folds: bool = False
    work: Work | None = None


@dataclass
class View:
    session: Session
    width: int = 0
    open: dict[Hashable, bool] = field(default_factory=dict)  # where it differs from the default
    slowest_first: bool = False
    window: Window = field(default_factory=Window)

    def is_open(self, key: Hashable) -> bool:
        return self.open.get(key, isinstance(key, tuple) and key[0] in ("walk", "critical"))

    def fold(
        self,
        key: Hashable,
        parent: Hashable,
        depth: int,
        name: str,
        right: Callable[[], list[Span]],
        selects: dict[str, Any],
        line: int | None = None,
    ) -> Row:
        lead = [("  " * depth + ("▾ " if self.is_open(key) else "▸ "), "dim")]
        entry = Entry(
            lambda: Line(lead, (name, "" if depth else "bold"), right=right()), selects, parent, folds=True
        )
        return Row(entry, key, line)

    def text(self, text: str, style: str, parent: Hashable, depth: int = 2) -> Iterator[Row]:
        for part in wrap(text, self.width - 2 * depth):
            yield Row(
                Entry(partial(Line, after=[("  " * depth + part, style)]), parent=parent), selectable=False
            )
