"""A problem worth telling the operator about."""

from dataclasses import dataclass, field
from typing import Literal, NamedTuple

from tftui.parse.events import Frame

Kind = Literal["crash", "error", "cycle", "interrupt", "stuck", "retry", "inconsistent", "warning"]
Severity = Literal["error", "warning", "info"]

_KINDS = ("crash", "cycle", "interrupt", "error", "stuck", "retry", "warning", "inconsistent")


class Evidence(NamedTuple):
    """One more thing that the log says about a finding."""

    text: str
    line: int
    address: str | None = None
    vertex: str | None = None  # of a hop in a cycle
    step: str | None = None  # the step that added its edge


@dataclass(eq=False)
class Finding:
    kind: Kind
    severity: Severity
    message: str
    line: int
    detail: str = ""
    addresses: list[str] = field(default_factory=list)
    inferred: bool = False
    frames: list[Frame] = field(default_factory=list)
    evidence: list[Evidence] = field(default_factory=list)
    location: str | None = None
    who: str = ""  # of a crash: the program that crashed, and how
    in_plugin: bool = False  # of a crash
    victims: list[str] = field(default_factory=list)  # of a crash: calls that only lost their plugin

    @property
    def rank(self) -> tuple[bool, bool, int, int]:
        return self.severity != "error", self.kind == "inconsistent", _KINDS.index(self.kind), self.line
