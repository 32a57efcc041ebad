"""A top-level graph: the steps that built it, and its walk."""

from dataclasses import dataclass

from tftui.model.walk import Walk
from tftui.parse.dumps import Dump, Shape

_GROUP = "graphTransformerMulti"
_BUILD_HELPER_GRAPHS = ("CBDEdgeTransformer", "DestroyEdgeTransformer")


@dataclass(slots=True, eq=False)
class Step:
    name: str  # as logged, such as `*terraform.ReferenceTransformer`; empty if the header was lost
    line: int
    time: float
    end: float | None = None
    end_line: int = 0
    dump: Dump | None = None
    unchanged: bool = False
    _shape: Shape | None = None

    @property
    def type_name(self) -> str:
        return self.name.rpartition(".")[2]

    @property
    def short_name(self) -> str:
        return self.type_name.removesuffix("Transformer") or "(unnamed)"

    @property
    def is_group(self) -> bool:
        return self.name.endswith(_GROUP)

    def shape(self) -> Shape | None:
        """The step's own dump, read."""
        if self._shape is None and self.dump is not None:
            self._shape = self.dump.read()
        return self._shape


class Graph:
    def __init__(self, name: str, line: int, time: float, *, announced: bool = True) -> None:
        self.name = name
        self.line = line
        self.time = time
        self.announced = announced
        self.steps: list[Step] = []
        self.references: dict[str, tuple[int, str]] = {}  # by vertex, the line and the text of its list
        self.providers: dict[str, str] = {}  # of the instances in an apply graph
        self.rejected: Step | None = None  # the dump of a graph that failed validation
        self.walk: Walk | None = None

    def start_step(self, name: str, line: int, time: float) -> None:
        if self.steps and self.steps[-1].end is None and not self.steps[-1].is_group:
            self.steps[-1].end = time  # from 1.13 most steps log no end
        self.steps.append(Step(name, line, time))

    def finish_step(self, name: str | None, dump: Dump | None, line: int, time: float) -> None:
        steps = self.steps
        if steps and steps[-1].end_line == line:
            step = steps[-1]
        elif (index := self._unfinished(name)) is not None:
            step = steps.pop(index)
            if not step.is_group:
                del steps[index:]  # they built a helper graph inside it
            steps.append(step)
        else:
            if name and name.endswith(_BUILD_HELPER_GRAPHS):
                self._drop_helper_steps()
            step = Step(name or "", line, (steps[-1].end if steps else None) or self.time or time)
            steps.append(step)
        step.end, step.end_line, step.dump, step.unchanged, step._shape = time, line, dump, dump is None, None

    def _unfinished(self, name: str | None) -> int | None:
        for index in range(len(self.steps) - 1, max(-1, len(self.steps) - 100), -1):
            step = self.steps[index]
            if not step.end_line and step.name and name in (None, step.name):
                return index
        return None

    def _drop_helper_steps(self) -> None:
        """Up to 0.11, nothing marks the dumps of a helper graph but the names of its steps."""
        names = [step.type_name for step in self.steps]
        if "FlatConfigTransformer" in names:
            del names[names.index("FlatConfigTransformer") :]
        while names and names[-1] and names[-1] in names[:-1]:
            names.pop()
        del self.steps[len(names) :]

    def shape_after(self, index: int) -> Shape | None:
        """The graph as it stood after a step, or None if the log does not show it."""
        while index >= 0 and self.steps[index].unchanged:
            index -= 1
        return Shape({}, {}) if index < 0 else self.steps[index].shape()

    @property
    def last_whole_step(self) -> int | None:
        """The last step whose dump runs to its end."""
        whole = [i for i, step in enumerate(self.steps[:]) if step.dump and not step.dump.cut]
        return whole[-1] if whole else None

    def shape(self) -> Shape | None:
        index = self.last_whole_step
        if index is None:
            return self.rejected.shape() if self.rejected else None
        return self.steps[index].shape()
