"""Everything that is concluded about one run, as of one moment."""

from collections import Counter, defaultdict
from functools import cached_property
from typing import Literal

from tftui.analysis import crashes, cycles, ending, graphs, retries, stuck, timing, warnings
from tftui.analysis.blocking import NO_TEXT, Blockage, silent_failures
from tftui.analysis.calls import calls
from tftui.analysis.failures import Failure, error_findings, failures
from tftui.analysis.finding import Finding
from tftui.analysis.graphs import GraphSummary
from tftui.analysis.links import Links
from tftui.analysis.resources import Circumstances, Resource, Status, resources
from tftui.analysis.timing import WalkTiming
from tftui.analysis.work import WorkIndex
from tftui.model.address import address_of
from tftui.model.graph import Graph
from tftui.model.run import Run
from tftui.parse.events import Stage

Outcome = Literal["crashed", "interrupted", "failed", "incomplete", "succeeded"]
WORST_FIRST: tuple[Outcome, ...] = ("crashed", "interrupted", "failed", "incomplete", "succeeded")

_STUCK_WHEN_LIVE = 60.0  # seconds of work before a live run's resource counts as a problem
_ON_THE_CONSOLE = "This log cannot show the error: it went to the console. Record with 2>&1 to keep both."


class Diagnosis:
    """`live`: more of the log may come, so that its stopping here means nothing."""

    def __init__(self, run: Run, *, live: bool = False, earlier: "Diagnosis | None" = None) -> None:
        self.run = run
        self.revision = run.revision
        self.live = live
        self.command = ending.command(run)
        self.ending = ending.ending(run, self.command)
        self.work = WorkIndex(run)
        self._links: dict[tuple[Graph, int | None], Links] = {}
        if earlier:
            self._links = {key: links for key, links in earlier._links.copy().items() if links.is_final}
        self._timings: dict[Graph | None, WalkTiming] = {}

        told = failures(run, self.work)
        self.failures = _with_silent_ones(told, silent_failures(run, told))
        self.failed = {f.address: f.line for f in reversed(self.failures) if f.address}
        self.findings = self._what_stopped_it()
        self.outcome = self._outcome()
        self.work.end_at_failures({f.address: (f.line, f.time) for f in self.failures if f.address})
        before = earlier.resources if earlier and live else {}
        self.resources: dict[str, Resource] = resources(run, self.work, self._circumstances(), before)
        self.counts: Counter[Status] = Counter(resource.status for resource in self.resources.values())
        self.calls = calls(run, self.work, self.failures)
        self.findings += self._what_else()
        self.findings.sort(key=lambda finding: finding.rank)

    def _what_stopped_it(self) -> list[Finding]:
        run = self.run
        found, rest = crashes.crash_findings(run, self.work, self.failures)
        found += cycles.cycle_findings(run, [failure for failure in rest if cycles.is_cycle(failure)])
        rest = [failure for failure in rest if not cycles.is_cycle(failure)]
        if interrupt := stuck.interrupt_finding(run, self.failed):
            found.append(interrupt)
            rest = [failure for failure in rest if failure.summary != "execution halted"]
        found += error_findings(rest)
        for finding in found:
            if finding.message.endswith(NO_TEXT):
                finding.detail = _ON_THE_CONSOLE
        if not found and (early := self._early_exit()):
            found.append(early)
        return found

    def _early_exit(self) -> Finding | None:
        """A clean shutdown before the command's work is a failure that the log has no words for."""
        stages, end = self.run.stages, self.ending
        operating = Stage.APPLY_OPERATION in stages or Stage.PLAN_OPERATION in stages
        if not (operating and end.closed) or end.finished or Stage.REMOTE_OPERATION in stages:
            return None
        prompt, planning = stages.get(Stage.PROMPT), stages.get(Stage.PLANNING)
        if prompt and planning and prompt.line > planning.line and Stage.APPLYING not in stages:
            return Finding("interrupt", "warning", "The plan was not approved", prompt.line, inferred=True)
        walk = self.run.walks[-1].name if self.run.walks else None
        when = f"after the {walk} walk" if walk and walk != "init" else "before any walk"
        message = f"The run stopped {when}, and the log has no error text"
        return Finding("error", "error", message, end.line, _ON_THE_CONSOLE, inferred=True)

    def _outcome(self) -> Outcome:
        kinds = {finding.kind for finding in self.findings}
        if "crash" in kinds:
            return "crashed"
        if "interrupt" in kinds:
            return "interrupted"
        if kinds:
            return "failed"
        return "succeeded" if self.ending.finished else "incomplete"

    def _circumstances(self) -> Circumstances:
        run = self.run
        halted = crashes.core_crashed(run) or Stage.FORCED_STOP in run.stages
        ended = not halted and self._has_ended
        went_wrong = ended and bool(self.failures) and self.outcome != "succeeded"
        return Circumstances(self.failed, went_wrong, self.outcome == "succeeded", ended)

    def _what_else(self) -> list[Finding]:
        run = self.run
        found = retries.retry_findings(run, self.work, self.calls, self.resources)
        if self.outcome != "succeeded" and not self.awaits_answer:
            at_least = _STUCK_WHEN_LIVE if self.live else 0.0
            if self.counts["running"] or not (self.ending.closed or self.findings):
                found += stuck.stuck_findings(run, self.resources, at_least)
        for finding in found:
            if finding.kind == "stuck":
                refusals = (retries.latest_refusal(self.calls, address) for address in finding.addresses[:20])
                finding.evidence += filter(None, refusals)
        explained = any(
            finding.severity == "error" and finding.detail != _ON_THE_CONSOLE for finding in self.findings
        )
        found += warnings.warning_findings(
            run, unexplained=self.outcome != "succeeded" and not explained and not self.live
        )
        return found + warnings.inconsistency_findings(run)

    @cached_property
    def _has_ended(self) -> bool:
        printed = any("console" in failure.origins for failure in self.failures)  # errors are printed last
        return self.ending.closed or self.ending.finished or printed

    @property
    def is_over(self) -> bool:
        run = self.run
        stopped = run.followed_by_another or crashes.core_crashed(run) or Stage.CANCELLED in run.stages
        return stopped or self._has_ended

    @property
    def awaits_answer(self) -> bool:
        prompt = self.run.stages.get(Stage.PROMPT)
        if prompt is None or self.is_over or Stage.APPLYING in self.run.stages:
            return False
        later = [graph.line for graph in self.run.graphs[-1:]] + [work.line for work in self.work.all[-1:]]
        return max(later, default=0) < prompt.line

    @property
    def seconds(self) -> float | None:
        run = self.run
        # Console text can tell of work that began before an excerpt's first record.
        earliest = min((work.ready for work in self.work.all if work.walk is None), default=None)
        if run.start and run.end >= run.start:
            return run.end - min(run.start, earliest or run.start)
        return None if earliest is None else self.work.now - earliest

    def links(self, graph: Graph, step: int | None = None) -> Links:
        if (graph, step) not in self._links:
            self._links[graph, step] = Links(graph, step)
        return self._links[graph, step]

    def timing(self, graph: Graph | None) -> WalkTiming:
        if graph not in self._timings:
            self._timings[graph] = timing.walk_timing(
                self.run, self.work, self.links(graph) if graph else None
            )
        return self._timings[graph]

    @cached_property
    def working_timing(self) -> WalkTiming:
        return self.timing(timing.working_graph(self.run, self.work))

    @cached_property
    def critical_path(self) -> list[str]:
        return list(dict.fromkeys(work.address for work in self.working_timing.critical))

    @cached_property
    def graphs(self) -> list[GraphSummary]:
        return [graphs.summarise(self.run, graph) for graph in self.run.graphs[:]]

    @cached_property
    def modules(self) -> list[str]:
        return graphs.modules(self.run, self.resources)

    @cached_property
    def blockage(self) -> Blockage | None:
        graph = next((graph for graph in reversed(self.run.graphs) if graph.walk), None)
        return Blockage(self.links(graph), set(self.failed)) if graph and self.failed else None

    @cached_property
    def skipped_outputs(self) -> list[str]:
        skipped = map(address_of, list(self.run.walks[-1].skipped) if self.run.walks else ())
        return sorted(
            {address.text for address in skipped if address.kind == "output" and not address.module}
        )

    @cached_property
    def findings_at(self) -> dict[str, list[Finding]]:
        found = defaultdict(list)
        for finding in self.findings:
            for address in dict.fromkeys(finding.addresses + finding.victims):
                found[address].append(finding)
        return dict(found)

    def lacks_detail(self, finding: Finding) -> bool:
        """Whether the log has only an error's title, and the console had the rest."""
        return finding.kind == "error" and not finding.detail and finding.message in self._bare_titles

    @cached_property
    def _bare_titles(self) -> set[str]:
        return {f.summary for f in self.failures if f.origins == {"vertex"} and len(f.summary) < 40}

    def having(self, status: Status) -> list[str]:
        return [resource.address for resource in self.resources.values() if resource.status == status]


def _with_silent_ones(told: list[Failure], silent: list[Failure]) -> list[Failure]:
    """An error with no address, and a sole failure with no words, are the same thing."""
    homeless = [failure for failure in told if failure.address is None]
    if homeless and len(silent) == 1 and silent[0].address:
        for failure in homeless:
            failure.address, failure.inferred = silent[0].address, True
        return told
    return told + silent


def _did_work(diagnosis: Diagnosis) -> bool:
    had_trouble = diagnosis.findings and diagnosis.outcome != "incomplete"
    return bool(had_trouble or diagnosis.resources) or diagnosis.command in ("plan", "apply", "destroy")


def main_run(diagnoses: list[Diagnosis]) -> Diagnosis:
    """The run that the operator came for: the last that did work, or the worst of Terragrunt's units."""
    busy = list(filter(_did_work, diagnoses))
    last = (busy or diagnoses)[-1]
    if last.run.unit is None:
        return last
    latest = {d.run.unit: d for d in busy or diagnoses}
    return min(reversed(latest.values()), key=lambda d: WORST_FIRST.index(d.outcome))
