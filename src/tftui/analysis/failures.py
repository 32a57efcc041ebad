"""Makes one error of its tellings by the provider, the vertex, the parent vertex and the console."""

import re
from collections import defaultdict
from dataclasses import dataclass, field
from functools import cached_property
from itertools import islice

from tftui.analysis.finding import Finding
from tftui.analysis.work import WorkIndex
from tftui.model.address import address_of
from tftui.model.run import ConsoleWork, Run
from tftui.parse.events import Diagnostic, Stage

_ORDER = ("vertex", "eval", "provider", "console", "hint")
_CI_ECHO = re.compile(r"(?:Terraform|OpenTofu) exited with code (\d+)")
_MOST_COMPARED = 100
_MOST_DETAILS = 20


@dataclass(eq=False)
class Failure:
    """One error at one address."""

    summary: str
    line: int
    address: str | None
    details: list[str] = field(default_factory=list)
    origins: set[str] = field(default_factory=set)
    location: str | None = None
    inferred: bool = False
    time: float = 0.0
    request_id: str | None = None  # of the provider call that returned it

    @property
    def detail(self) -> str:
        return "\n\n".join(self.details)

    def absorb(self, repeat: Diagnostic) -> None:
        self.origins.add(repeat.origin)
        self.location = self.location or repeat.location
        self.request_id = self.request_id or repeat.request_id
        self.line = min(self.line, repeat.line)
        for text in (repeat.summary, repeat.detail):
            words = _squash(text)
            if len(self.details) < _MOST_DETAILS and words not in _squash(self.summary + self.detail):
                self.details = [*(kept for kept in self.details if _squash(kept) not in words), text]


def _squash(text: str) -> str:
    """The console wraps text, so two tellings are compared without their white space."""
    return "".join(text.split())


def _same_words(failure: Failure, diagnostic: Diagnostic) -> bool:
    ours, theirs = _squash(failure.summary), _squash(diagnostic.summary)
    return bool(ours and theirs) and (ours in theirs or theirs in ours)


def _repeated_by(diagnostic: Diagnostic, same_title: list[Failure]) -> Failure | None:
    """None for a second error with the same title."""
    for failure in same_title:
        if diagnostic.origin not in failure.origins:
            return failure
    first = same_title[0]
    is_new = diagnostic.origin == "console" and _squash(diagnostic.detail) not in _squash(first.detail)
    return None if is_new else first


class _Merger:
    def __init__(self, run: Run, work: WorkIndex) -> None:
        self.failures: list[Failure] = []
        self._run, self._work = run, work
        self._by_config: dict[str, dict[str, list[Failure]]] = defaultdict(lambda: defaultdict(list))
        self._unclaimed: dict[tuple[str, str], list[Failure]] = defaultdict(list)  # by origin and summary
        self._unfinished: dict[str | None, list[ConsoleWork]] = defaultdict(list)  # by resource; None has all
        for console in list(run.console.values()):
            if console.action != "refresh" and (console.failed or not console.end_line):
                self._unfinished[None].append(console)
                self._unfinished[_resource(console.address)].append(console)

    def add(self, diagnostic: Diagnostic) -> None:
        address = address_of(diagnostic.vertex).text if diagnostic.vertex else None
        if diagnostic.origin == "hint":
            if not (self._at(address) if address else self.failures):
                self._record(diagnostic, address)
        elif earlier := self._earlier_telling(diagnostic, address):
            if address and (earlier.address is None or earlier.inferred):
                self._place(earlier, address)
            earlier.absorb(diagnostic)
        else:
            guess = None if address else self._guess_address(diagnostic)
            self._record(diagnostic, address or guess).inferred = guess is not None

    def _record(self, diagnostic: Diagnostic, address: str | None) -> Failure:
        failure = Failure(diagnostic.summary, diagnostic.line, None, time=diagnostic.time)
        failure.absorb(diagnostic)
        self.failures.append(failure)
        if address:
            self._place(failure, address)
        for origin in _ORDER:
            if origin != diagnostic.origin:
                self._unclaimed[origin, _squash(failure.summary)].append(failure)
        return failure

    def _place(self, failure: Failure, address: str) -> None:
        failure.address, failure.inferred = address, False
        self._by_config[address_of(address).config][address].append(failure)

    def _at(self, address: str | None) -> list[Failure]:
        """The failures of an instance, or of every instance of a resource."""
        if address is None:
            return []
        config = address_of(address).config
        instances = self._by_config[config]
        if address != config:
            return instances[address][-_MOST_COMPARED:] + instances[config][-_MOST_COMPARED:]
        latest = list(islice(reversed(instances.values()), _MOST_COMPARED))
        return [failure for failures in reversed(latest) for failure in failures]

    def _earlier_telling(self, diagnostic: Diagnostic, address: str | None) -> Failure | None:
        there = self._at(address)[-_MOST_COMPARED:]
        if same := [failure for failure in there if _same_words(failure, diagnostic)]:
            return _repeated_by(diagnostic, same)
        unclaimed = self._unclaimed[diagnostic.origin, _squash(diagnostic.summary)]
        for failure in unclaimed[:_MOST_COMPARED]:
            if self._fits(failure, diagnostic, address):
                unclaimed.remove(failure)
                return failure
        recent = (failure for failure in self.failures[-_MOST_COMPARED:] if _same_words(failure, diagnostic))
        return next((failure for failure in recent if self._may_retell(failure, diagnostic, address)), None)

    def _may_retell(self, failure: Failure, diagnostic: Diagnostic, address: str | None) -> bool:
        if diagnostic.origin == "eval":  # each enclosing step repeats it
            return failure.address is None or address is None or "vertex" in failure.origins
        return diagnostic.origin not in failure.origins and self._fits(failure, diagnostic, address)

    def _fits(self, failure: Failure, diagnostic: Diagnostic, address: str | None) -> bool:
        if failure.address is None or failure.inferred:
            return True
        ours = address_of(failure.address)
        if address:
            return ours.kind != "resource" and address_of(address).kind == ours.kind
        if diagnostic.resource_type:
            return ours.resource_type == diagnostic.resource_type
        return diagnostic.resource in (None, _resource(failure.address))

    def _guess_address(self, diagnostic: Diagnostic) -> str | None:
        if diagnostic.origin == "provider" and diagnostic.resource_type:
            open_then = [w.address for w in self._work.open_at(diagnostic.line, diagnostic.resource_type)]
            tainted = [address for address in open_then if address in self._run.tainted]
            return _sole([address for address in tainted or open_then if not self._at(address)])
        if diagnostic.origin != "console":
            return None
        suspects = self._unfinished[diagnostic.resource][:1000]
        if diagnostic.resource and not suspects:
            return self._declared_as(diagnostic.resource, diagnostic.location)
        named = _named_by_id(suspects, diagnostic.summary + diagnostic.detail)
        return named or _sole([work.address for work in suspects])

    def _declared_as(self, resource: str, location: str | None) -> str | None:
        in_root = [resource] if location and "/" not in location and "\\" not in location else []
        return _sole(self._tainted[resource]) or _sole(self._declared[resource]) or _sole(in_root)

    @cached_property
    def _tainted(self) -> dict[str, list[str]]:
        return _by_resource(list(self._run.tainted))

    @cached_property
    def _declared(self) -> dict[str, list[str]]:
        return _by_resource(list(self._run.declared))


def _resource(address: str) -> str:
    """TYPE.NAME, which is all that a source excerpt tells."""
    return address_of(address).local.partition("[")[0]


def _by_resource(addresses: list[str]) -> dict[str, list[str]]:
    found = defaultdict(list)
    for address in addresses:
        found[_resource(address)].append(address)
    return found


def _sole(addresses: list[str]) -> str | None:
    return addresses[0] if len(set(addresses)) == 1 else None


def _named_by_id(suspects: list[ConsoleWork], text: str) -> str | None:
    named = [(text.find(w.id), w.address) for w in suspects if w.id and len(w.id) > 5 and w.id in text]
    return min(named)[1] if named else None


def is_error(run: Run, diagnostic: Diagnostic) -> bool:
    """Whether it stopped anything. Terraform can take a provider's error for a warning, as in a `check`."""
    if diagnostic.severity != "error" or diagnostic.origin == "core":
        return False
    if diagnostic.origin in ("vertex", "console"):
        echo = _CI_ECHO.match(diagnostic.summary)
        return not (echo and echo[1] == "2")  # -detailed-exitcode: there are changes
    last = next((graph.walk for graph in reversed(run.graphs) if graph.walk), None)
    went_on = last is not None and (last.line > diagnostic.line or last.reached_root)
    return not went_on and Stage.APPLY_COMPLETE not in run.stages


def failures(run: Run, work: WorkIndex) -> list[Failure]:
    errors = [d for d in list(run.diagnostics.values()) if is_error(run, d)]
    errors = [d for d in errors if not _CI_ECHO.match(d.summary)] or errors
    merger = _Merger(run, work)
    for diagnostic in sorted(errors, key=lambda d: (_ORDER.index(d.origin), d.line)):
        merger.add(diagnostic)
    return sorted(merger.failures, key=lambda failure: failure.line)


def error_findings(failures: list[Failure]) -> list[Finding]:
    """The same words on several instances are one finding."""
    findings: dict[str, Finding] = {}
    for failure in failures:
        words = _squash(failure.summary + failure.detail)
        key = words.replace(_squash(failure.address), "") if failure.address else words
        if not failure.detail and len(words) < 40 and failure.address:
            # A bare title does not show that the problem is the same.
            key += address_of(failure.address).config
        if key not in findings:
            findings[key] = Finding("error", "error", failure.summary, failure.line, failure.detail)
        finding = findings[key]
        finding.inferred |= failure.inferred
        finding.location = finding.location or failure.location
        if failure.address and failure.address not in finding.addresses[-_MOST_COMPARED:]:
            finding.addresses.append(failure.address)
    return list(findings.values())
