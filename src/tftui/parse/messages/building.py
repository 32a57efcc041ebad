"""Messages from building a graph: announcements, steps, dumps and references."""

import re
from collections.abc import Iterator
from functools import lru_cache, partial
from sys import intern

from tftui.parse.dumps import END_MARK, Dump
from tftui.parse.events import (
    ChangePlanned,
    Declared,
    Event,
    GraphAnnounced,
    GraphRejected,
    InstanceInGraph,
    ModuleDiff,
    References,
    StepFinished,
    StepStarted,
)
from tftui.parse.messages.rule import Body, Line, Record, Rule
from tftui.parse.names import QUOTED, modern, unquote

_ACTIONS = {
    "NoOp": "no-op",
    "DeleteThenCreate": "replace",
    "CreateThenDelete": "replace",
    "CreateThenForget": "replace",
    "ForgetThenCreate": "replace",
    "DESTROY/CREATE": "replace",
    "DESTROY": "delete",
}
_OLD_CHANGE = re.compile(r"^(CREATE|UPDATE|DESTROY|DESTROY/CREATE): (\S+)", re.MULTILINE)


def action(word: str) -> str:
    return intern(_ACTIONS.get(word) or word.lower())


@lru_cache(maxsize=64)
def graph_name(camel_case: str) -> str:
    """`PlanDestroy` is `plan-destroy`."""
    return re.sub(r"(?<=.)(?=[A-Z])", "-", camel_case).lower()


def _announced(line: int, time: float, name: str, mode: str | None = None) -> Event:
    destroys = name == "plan" and mode == "DestroyMode"
    return GraphAnnounced(line, time, "plan-destroy" if destroys else graph_name(name))


def _marked_dump(line: int, time: float, step: str | None, body: Body) -> Iterator[Event]:
    end = body.text.rfind(END_MARK)
    whole = end > 0 and body.text[end - 1].isspace()
    rows = body.text[:end] if whole else _whole_rows(body)
    yield StepFinished(line, time, step, Dump.keep(rows, cut=not whole))


def _unmarked_dump(line: int, time: float, step: str, body: Body) -> Iterator[Event]:
    yield StepFinished(line, time, step, Dump.keep(_whole_rows(body), cut=body.at_end))


def _whole_rows(body: Body) -> str:
    return body.text.rpartition("\n")[0] if body.at_end else body.text


def _rejected(line: int, time: float, body: Body) -> Iterator[Event]:
    rows, blank, _ = _whole_rows(body).lstrip("\n").partition("\n\n")
    yield GraphRejected(line, time, Dump.keep(rows, cut=body.at_end and not blank, typed=False))


def _module_diff(line: int, time: float, first: str, body: Body) -> Iterator[Event]:
    changes = _OLD_CHANGE.findall(first + body.text)
    yield ModuleDiff(line, time, {modern(name): action(word) for word, name in changes})


def _planned(line: int, time: float, word: str, address: str) -> Event:
    return ChangePlanned(line, time, intern(address), action(word))


def _declared(line: int, time: float, vertex: str, *where: str | None) -> Event:
    file, number = filter(None, where)
    return Declared(line, time, unquote(vertex), unquote(file), number)


def _step_rules(prefix: str) -> list[Rule]:
    return [
        Line(prefix + r"Executing graph transform (\S+)", StepStarted),
        Line(
            prefix + r"Completed graph transform (\S+) \(no changes\)",
            lambda line, time, step: StepFinished(line, time, step, None),
        ),
        Record(prefix + r"Completed graph transform(?: (\S+) with new graph)?:", _marked_dump, "dump"),
    ]


RULES: list[Rule] = [
    Line(
        rf'ReferenceTransformer: "({QUOTED})" references: \[(.*)\]',
        lambda line, time, vertex, listing: References(line, time, unquote(vertex), listing),
    ),
    *_step_rules(""),
    *_step_rules(r"\(graphTransformerMulti\) "),
    Record(r"Graph after step (\S+):", _unmarked_dump, "dump"),
    Record(r"Graph validation failed\. Graph:", _rejected, "dump"),
    Line(r"terraform: building graph: GraphType(\w+)", _announced),
    Line(r"Building and walking '?(\w+)'? graph(?: for (\w+))?", _announced),
    Line(
        r"building graph for walk(\w+)",
        lambda line, time, name: GraphAnnounced(line, time, graph_name(name), echo=True),
    ),
    Line(r"building graph for terraform dependencies", partial(GraphAnnounced, name="init")),
    Line(r"building apply graph to check", partial(GraphAnnounced, name="apply-check")),
    Line(
        rf'AttachResourceConfigTransformer: attaching to "({QUOTED})" \(\S++ config from '
        r'(?:hcl\.Range\{Filename:"([^"\n]++)", Start:hcl\.Pos\{Line:(\d+),|((?:\w:)?[^:\n]++):(\d+),)',
        _declared,
    ),
    Line(
        rf'ProviderTransformer: "({QUOTED})" \(\*\w+\.Node(?:Applyable|Destroy\w*?)ResourceInstance\w*\) '
        r"needs (.+)",
        lambda line, time, vertex, provider: InstanceInGraph(line, time, unquote(vertex), intern(provider)),
    ),
    Line(r"DiffTransformer: found (\w+) change for (.+)", _planned),
    Line(r"writeChange: recorded (\w+) change for (.+)", _planned),
    Line(r"EvalWriteDiff: recorded (\w+) change for (.+)", _planned),
    Record(r"DiffTransformer: Module: (.*)", _module_diff),
]
