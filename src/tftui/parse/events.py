"""What the parser tells the model.

`line` is a line of the input file, from 1. `time` is the writer's wall clock in seconds, or 0 if unknown.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import Literal, NamedTuple, TypeVar, dataclass_transform

from tftui.parse.dumps import Dump

_T = TypeVar("_T")


@dataclass_transform(eq_default=False)
def event(kind: type[_T]) -> type[_T]:
    """A dataclass with only its constructor, since making the other methods slows the start."""
    return dataclass(slots=True, eq=False, repr=False, match_args=False)(kind)


@event
class Event:
    line: int
    time: float


class Revisable(Event):
    """May be sent early, from an unfinished record, as part of a `Provisional`."""

    __slots__ = ()


class Tick(Event):
    """The newest record so far."""

    __slots__ = ()


@event
class Provisional(Event):
    """What the unfinished end of the input would mean, if no more came. The next batch takes it back."""

    events: Sequence[Revisable]


@event
class UnitChanged(Revisable):
    """The events that follow belong to this Terragrunt unit."""

    unit: str | None


@event
class Fold(Event):
    """Lines that read better as one row."""

    last_line: int
    kind: Literal["dump", "http", "waits"]


# The process


@event
class Banner(Event):
    product: str
    version: str
    alone: bool = False  # no `Arguments` follow


@event
class Arguments(Event):
    arguments: list[str]


@event
class Product(Event):
    """Console text that gives the product away, and perhaps its version."""

    product: str
    version: str | None = None


class Stage(Enum):
    PLAN_OPERATION = auto()
    APPLY_OPERATION = auto()
    REMOTE_OPERATION = auto()
    LOCK_REQUESTED = auto()
    LOCK_HELD = auto()
    PLANNING = auto()
    PLAN_COMPLETED = auto()
    PROMPT = auto()
    APPLYING = auto()
    INTERRUPT = auto()
    FORCED_STOP = auto()
    SHUTDOWN = auto()
    PLUGIN_CONFIGURED = auto()
    # Console text
    INITIALIZING = auto()
    INITIALIZED = auto()
    VALID = auto()
    PLAN_HEADING = auto()
    PLAN_SUMMARY = auto()
    PLAN_FOOTER = auto()
    NO_CHANGES = auto()
    APPLY_COMPLETE = auto()
    DESTROY_COMPLETE = auto()
    IMPORT_COMPLETE = auto()
    CANCELLED = auto()
    CRASH_BANNER = auto()


@event
class Reached(Revisable):
    stage: Stage
    text: str = ""


@event
class PluginStarted(Event):
    path: str


@event
class PluginExited(Revisable):
    path: str
    error: str | None


# Graph building


@event
class GraphAnnounced(Event):
    name: str
    echo: bool = False  # a second announcement of the same graph, in versions that make two


@event
class StepStarted(Event):
    name: str


@event
class StepFinished(Revisable):
    name: str | None  # None where only the final graph is logged
    dump: Dump | None  # None if the step changed nothing


@event
class LooseDump(Revisable):
    """Rows whose header was lost."""

    dump: Dump
    graph: str | None  # the graph that its vertex types suggest


@event
class GraphRejected(Revisable):
    dump: Dump


@event
class References(Event):
    listings: dict[str, tuple[int, str]]  # by vertex, its line and the text of its list


@event
class Declared(Event):
    places: list[tuple[str, str, str]]  # a vertex, its file and its line there


@event
class ChangePlanned(Event):
    address: str
    action: str | None
    deposed: bool = False  # of an old object that a replacement left behind


@event
class InstanceInGraph(Event):
    vertex: str
    provider: str


@event
class ModuleDiff(Event):
    """Up to 0.11: actions by instance, with no word of which module they are in."""

    actions: dict[str, str]


# The walk


@event
class WalkStarted(Event):
    name: str


@event
class VisitStarted(Event):
    vertex: str
    type: str


@event
class VisitEnded(Event):
    vertex: str
    failed: bool


@event
class VisitSkipped(Event):
    vertex: str


@event
class EvalEntered(Event):
    vertex: str
    walk: str


@event
class EvalExited(Event):
    vertex: str


@event
class Expanded(Event):
    """Up to 0.11: the vertex just evaluated was a resource, and its instances follow."""

    vertex: str


@event
class SlotTaken(Event):
    address: str


@event
class CallStarted(Event):
    address: str
    action: str | None


@event
class ApplyScope(Event):
    """Up to 0.11: the module of the next `LocalCallStarted`."""

    module: str


@event
class LocalCallStarted(Event):
    """Up to 0.11: a provider call for an instance named without its module."""

    name: str


@event
class Tainted(Event):
    address: str


@event
class Waits(Event):
    """Consecutive wait lines, left as text because only the last few are ever read."""

    text: str
    lines: Sequence[int]


@event
class Progress(Revisable):
    """A console line about one instance."""

    address: str
    action: str
    phase: Literal["started", "running", "done", "failed"]
    seconds: float | None = None
    id: str | None = None
    timed: bool = False  # `time` is the line's own, not that of the record above it


# Trouble


@event
class Diagnostic(Revisable):
    origin: Literal["vertex", "eval", "provider", "console", "core", "hint"]
    summary: str
    detail: str = ""
    vertex: str | None = None
    severity: Literal["error", "warning"] = "error"
    module: str | None = None  # of an `eval` error, where the log says
    resource_type: str | None = None  # of a provider's error
    request_id: str | None = None  # likewise
    resource: str | None = None  # TYPE.NAME from a source excerpt, with no module or key
    location: str | None = None
    part: int = 0  # tells apart the errors of one list


class Frame(NamedTuple):
    function: str
    file: str
    line: int


@event
class Panic(Revisable):
    plugin: str | None
    message: str
    frames: list[Frame]


@event
class VertexPanicked(Revisable):
    vertex: str


@event
class Inconsistency(Revisable):
    address: str
    provider: str
    what: str
    problems: list[str]


# Providers


@event
class ProviderLine(Event):
    plugin: str
    level: str
    text: str
    resource_type: str | None
    request_id: str | None


@event
class Rpc(Event):
    """A provider receives a call from Terraform, or answers it."""

    request_id: str
    name: str
    resource_type: str | None
    answered: bool


@event
class HttpMessage(Revisable):
    kind: Literal["request", "response", "body"]
    plugin: str
    last_line: int
    pairing: str = ""  # a response answers the oldest open request with the same text here
    exact: bool = False  # whether `pairing` holds an id
    operation: str = ""
    method: str = ""
    url: str = ""
    status: int | None = None
    reason: str = ""
    request_id: str | None = None
    resource_type: str | None = None
    resent: bool = False
    digest: int = 0  # of a request's body, to tell a retry from a similar call
