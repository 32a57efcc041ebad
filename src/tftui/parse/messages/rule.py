"""How a family of messages says what to look for."""

from collections.abc import Callable, Iterable, Sequence
from typing import Literal, NamedTuple

from tftui.parse.events import Event


class Line(NamedTuple):
    """A record whose first line says it all. `read` takes the line, the time and the pattern's groups."""

    pattern: str
    read: Callable[..., Event]
    survives_cut: bool = False  # whether a last line that may be cut short can still be trusted


class Record(NamedTuple):
    """A record with more lines. `read` takes the line, the time, the pattern's groups and a `Body`."""

    pattern: str
    read: Callable[..., Iterable[Event]]
    holds: Literal["text", "dump", "nothing"] = "text"


class Burst(NamedTuple):
    """Records that come by the thousand, one after the other, and are matched as one.

    `read` takes their line numbers, the first one's time, and their text, each line with a newline before it.
    """

    opening: str
    read: Callable[[Sequence[int], float, str], Iterable[Event]]

    @property
    def pattern(self) -> str:
        return rf"{self.opening}.*+(?:\n[^\[\n]{{20,32}}+\[(?:TRACE|DEBUG)\] {self.opening}.*+)*"


class Body(NamedTuple):
    text: str  # each line with a newline before it
    last_line: int
    at_end: bool  # the input ends here


Rule = Line | Record | Burst
