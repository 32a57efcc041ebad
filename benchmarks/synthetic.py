"""Made-up TRACE logs in the form of Terraform 1.15, each large in one direction.

Each generator gives the log's text, and the facts that a report of it must hold.
"""

import json
from collections import Counter
from collections.abc import Callable, Iterable, Mapping, Sequence
from datetime import UTC, datetime, timedelta
from typing import Any

Edges = Mapping[str, Sequence[str]]
Facts = dict[str, int]

_PROVIDER = 'provider["registry.terraform.io/hashicorp/aws"]'
_PLUGIN = "provider.terraform-provider-aws_v5.100.0"
_INSTANCE = "*terraform.NodeApplyableResourceInstance"
_KINDS = {
    _PROVIDER: "*terraform.NodeApplyableProvider",
    "root": "terraform.graphNodeRoot",
}


def record(when: datetime, level: str, message: str) -> str:
    return f"{when:%Y-%m-%dT%H:%M:%S}.{when.microsecond // 1000:03}Z {f'[{level}]':7} {message}\n"


def _kind(vertex: str) -> str:
    if vertex.startswith("local."):
        return "*terraform.nodeExpandLocal"
    if vertex.endswith(" (expand)"):
        return "*terraform.nodeExpandApplyableResource"
    return _KINDS.get(vertex, _INSTANCE)


def _expansion(address: str) -> str:
    return f"{address.partition('[')[0]} (expand)"


class Script:
    """Writes an apply a record at a time. Its clock gains a millisecond a record, unless it is real."""

    def __init__(self, *, real_time: bool = False) -> None:
        self._records: list[str] = []
        self._real_time = real_time
        self._clock = datetime(2026, 1, 1, tzinfo=UTC)
        self._calls = 0

    def take_records(self) -> list[str]:
        """What has been written since the last call."""
        records, self._records = self._records, []
        return records

    def take(self) -> str:
        return "".join(self.take_records())

    def say(self, message: str, level: str = "TRACE") -> None:
        self._clock = datetime.now(UTC) if self._real_time else self._clock + timedelta(milliseconds=1)
        self._records.append(record(self._clock, level, message))

    def begin(self, resources: Edges, others: Edges | None = None) -> int:
        """Up to the walk. Gives the number of vertices in the graph."""
        self.say("Terraform version: 1.15.5", "INFO")
        self.say('CLI args: []string{"terraform", "apply", "-auto-approve"}', "INFO")
        self.say('CLI command args: []string{"apply", "-auto-approve"}', "INFO")
        self.say("backend/local: starting Apply operation", "INFO")
        self.say("backend/local: apply calling Apply", "INFO")
        self.say("Building and walking apply graph for NormalMode plan", "DEBUG")
        self.say("Executing graph transform *terraform.DiffTransformer")
        for address in resources:
            self.say(f"DiffTransformer: found Create change for {address}")
        self._dump("DiffTransformer", dict.fromkeys(resources, ()))

        edges: dict[str, Sequence[str]] = {_PROVIDER: (), **(others or {})}
        for address, needs in resources.items():
            edges[_expansion(address)] = (_PROVIDER,)
            edges[address] = (_expansion(address), *needs)
        self.say("Executing graph transform *terraform.ReferenceTransformer")
        for vertex, needs in {**resources, **(others or {})}.items():
            self.say(f"ReferenceTransformer: {json.dumps(vertex)} references: [{' '.join(needs)}]", "DEBUG")
        self._dump("ReferenceTransformer", edges)

        needed = {need for needs in edges.values() for need in needs}
        edges["root"] = [vertex for vertex in edges if vertex not in needed]
        self.say("Executing graph transform *terraform.RootTransformer")
        self._dump("RootTransformer", edges)
        self.say("Starting graph walk: walkApply", "DEBUG")
        self.pass_through(vertex for vertex in edges if vertex not in resources and vertex != "root")
        return len(edges)

    def _dump(self, step: str, edges: Edges) -> None:
        rows = []
        for vertex in sorted(edges):
            rows.append(f"  {vertex} - {_kind(vertex)}\n")
            rows += (f"    {need} - {_kind(need)}\n" for need in sorted(edges[vertex]))
        self.say(f"Completed graph transform *terraform.{step} with new graph:\n{''.join(rows)}  ------")

    def pass_through(self, vertices: Iterable[str]) -> None:
        for vertex in vertices:
            self.say(f"vertex {json.dumps(vertex)}: starting visit ({_kind(vertex)})")
            self.finish(vertex)

    def start(self, address: str) -> None:
        self.say(f"vertex {json.dumps(address)}: starting visit ({_INSTANCE})")
        self.say(f"readDiff: Read Create change from plan for {address}")
        self.say(f"Starting apply for {address}", "INFO")
        self.say(f"{address}: applying the planned Create change", "DEBUG")

    def finish(self, vertex: str, error: str | None = None) -> None:
        if error:
            self.say(f"vertex {json.dumps(vertex)} error: {error}", "ERROR")
        self.say(f"vertex {json.dumps(vertex)}: visit complete{', with errors' if error else ''}")

    def call(self, body: str = "{}") -> None:
        self._calls += 1
        shared = (
            f"rpc.service=SSM rpc.method=PutParameter tf_req_id=00000000-0000-4000-8000-{self._calls:012} "
            "tf_resource_type=aws_ssm_parameter tf_rpc=ApplyResourceChange"
        )
        request = f"http.request.body={json.dumps(body)} http.method=POST http.url=https://ssm.example/"
        self.say(f"{_PLUGIN}: HTTP Request Sent: {request} {shared}", "DEBUG")
        self.say(f"{_PLUGIN}: HTTP Response Received: http.status_code=200 {shared}", "DEBUG")

    def end(self, *, failed: bool = False) -> None:
        if failed:
            self.say('dag/walk: upstream of "root" errored, so skipping')
        else:
            self.pass_through(["root"])
        self.say("statemgr.Filesystem: unlocking terraform.tfstate using fcntl flock")

    def apply(self, resources: Edges, others: Edges | None = None) -> int:
        """A whole run that succeeds."""
        vertices = self.begin(resources, others)
        for address in resources:
            self.start(address)
            self.finish(address)
        self.end()
        return vertices


def independent(count: int) -> Edges:
    return {f"aws_ssm_parameter.p{number}": () for number in range(count)}


def facts_of(report: Mapping[str, Any]) -> Facts:
    """The same facts, from `tftui report --json`."""
    facts: Counter[str] = Counter(lines=report["lines"])
    for run in report["runs"]:
        facts[f"runs {run['outcome']}"] += 1
        facts["vertices"] += sum(graph["vertices"] or 0 for graph in run["graphs"])
        facts["critical path"] += len(run["critical_path"])
        facts["HTTP requests"] += run["http"]["requests"]
        facts["HTTP 200s"] += run["http"]["by_status"].get("200", 0)
        facts.update(f"resources {resource['status']}" for resource in run["resources"])
        facts.update(f"{finding['severity']} findings" for finding in run["findings"])
    return dict(facts)


def vertices(count: int) -> tuple[str, Facts]:
    """A binary tree of locals, with a resource on every tenth."""
    names = [f"local.v{number} (expand)" for number in range(count)]
    others = {name: [names[(number - 1) // 2]] if number else [] for number, name in enumerate(names)}
    resources = {address: [names[10 * number]] for number, address in enumerate(independent(count // 10))}
    script = Script()
    total = script.apply(resources, others)
    return script.take(), {"runs succeeded": 1, "vertices": total, "resources done": len(resources)}


def instances(count: int) -> tuple[str, Facts]:
    script = Script()
    script.apply({f"aws_ssm_parameter.many[{number}]": () for number in range(count)})
    return script.take(), {"runs succeeded": 1, "resources done": count}


def chain(count: int) -> tuple[str, Facts]:
    names = list(independent(count))
    script = Script()
    script.apply({name: names[max(0, number - 1) : number] for number, name in enumerate(names)})
    return script.take(), {"runs succeeded": 1, "resources done": count, "critical path": count}


def runs(count: int) -> tuple[str, Facts]:
    script = Script()
    for _ in range(count):
        script.apply(independent(5))
    return script.take(), {"runs succeeded": count, "resources done": 5 * count}


def findings(count: int) -> tuple[str, Facts]:
    script, resources = Script(), independent(count)
    script.begin(resources)
    for number, address in enumerate(resources):
        script.start(address)
        # In letters, since errors that differ only in a number may be taken for one.
        word = "".join(chr(ord("g") + int(digit)) for digit in str(number))
        script.finish(address, f"the quota for {word} is used up")
    script.end(failed=True)
    return script.take(), {"runs failed": 1, "resources failed": count, "error findings": count}


def _with_calls(resources: Edges, calls: int, body: str) -> tuple[str, Facts]:
    script = Script()
    script.begin(resources)
    for address in resources:
        script.start(address)
        for _ in range(calls):
            script.call(body)
        script.finish(address)
    script.end()
    total = calls * len(resources)
    facts = {"runs succeeded": 1, "resources done": len(resources)}
    return script.take(), {**facts, "HTTP requests": total, "HTTP 200s": total}


def http_calls(count: int) -> tuple[str, Facts]:
    return _with_calls(independent(count // 10), 10, "{}")


def line_length(count: int) -> tuple[str, Facts]:
    """Four requests, each with a body of that many bytes once its quotes are escaped."""
    pair = '"name":"a value",'
    return _with_calls(independent(4), 1, pair * (count // (len(json.dumps(pair)) - 2)))


# The size at 1x is what it takes to stand well clear of the interpreter's start-up.
DIRECTIONS: dict[str, tuple[str, Callable[[int], tuple[str, Facts]], int]] = {
    "vertices": ("Vertices in one graph", vertices, 10_000),
    "instances": ("Instances of one resource", instances, 4_000),
    "chain": ("Length of a dependency chain", chain, 3_000),
    "runs": ("Runs in a file", runs, 300),
    "findings": ("Findings", findings, 2_000),
    "http": ("HTTP calls", http_calls, 6_000),
    "line": ("Bytes in a line", line_length, 3_000_000),
}
