"""A diagnosis in words: its title, its one sentence, and what this kind of log cannot show."""

from collections import Counter
from collections.abc import Iterator

from tftui.analysis.diagnosis import Diagnosis
from tftui.analysis.finding import Finding
from tftui.analysis.graphs import is_complete, is_torn
from tftui.analysis.links import has_vertices
from tftui.analysis.steps import MINOR_GRAPHS
from tftui.analysis.timing import short_provider
from tftui.model.address import address_of
from tftui.parse.events import Stage
from tftui.text import counted, duration, gist, one_line, some

_DONE = {
    "create": "created",
    "update": "updated",
    "delete": "destroyed",
    "replace": "replaced",
    "read": "read",
}


def title(diagnosis: Diagnosis, drift: float = 0.0) -> str:
    """`Terraform 1.15.5 apply · 1m58s`. `drift`: the time since a live run's last line."""
    run = diagnosis.run
    product = {"opentofu": "OpenTofu", "terraform": "Terraform"}.get(run.product or "")
    name = " ".join(filter(None, (run.unit and f"[{run.unit}]", product, run.version, diagnosis.command)))
    seconds = int((diagnosis.seconds or 0) + drift) if drift else diagnosis.seconds
    return " · ".join(filter(None, (name, duration(seconds) if seconds else None)))


def headline(finding: Finding) -> str:
    """One finding in one line."""
    message = one_line(gist(finding.message), 400)
    if finding.kind == "crash":
        return f"{finding.who}: {message.removeprefix('runtime error: ')}"
    if finding.kind == "cycle" and finding.addresses:
        return f"Dependency cycle of {len(finding.addresses)}: {' → '.join(finding.addresses[:12])}"
    if finding.kind == "error" and finding.addresses:
        more = f" and {len(finding.addresses) - 1:,} more" if finding.addresses[1:] else ""
        joint = " " if message.startswith("failed, ") else ": "
        return f"{short_provider(finding.addresses[0])}{more}{joint}{message}"
    return message


def verdict(diagnosis: Diagnosis) -> tuple[str, list[str]]:
    """What happened, and a few short consequences."""
    if diagnosis.outcome == "succeeded":
        return _success(diagnosis), _asides(diagnosis)
    if diagnosis.outcome == "incomplete":
        return _cut_off(diagnosis), _asides(diagnosis)
    first = diagnosis.findings[0] if diagnosis.findings[0].severity == "error" else _first_stop(diagnosis)
    what = headline(first)
    if first.kind == "interrupt" and first.evidence:
        what += f" while {short_provider(first.addresses[0])} was open"
    errors = sum(finding.severity == "error" and finding is not first for finding in diagnosis.findings)
    consequences = [counted(errors, "more error")] if errors else []
    if blocked := diagnosis.counts["blocked"]:
        consequences.append(f"{blocked:,} blocked")
    elif diagnosis.skipped_outputs:
        consequences.append(f"{counted(len(diagnosis.skipped_outputs), 'output')} skipped")
    if running := diagnosis.counts["running"]:
        consequences.append(f"{running:,} left running")
    return what, consequences


def summary(diagnosis: Diagnosis) -> str:
    what, consequences = verdict(diagnosis)
    return " · ".join([what, *consequences])


def _first_stop(diagnosis: Diagnosis) -> Finding:
    return next(finding for finding in diagnosis.findings if finding.kind == "interrupt")


def _tally(diagnosis: Diagnosis, status: str) -> Counter[str]:
    chosen = (
        r for r in diagnosis.resources.values() if r.status == status and address_of(r.address).is_managed
    )
    return Counter(resource.action or "change" for resource in chosen)


def _planned(diagnosis: Diagnosis) -> str:
    return ", ".join(f"{count:,} to {action}" for action, count in _tally(diagnosis, "planned").most_common())


def _plan_result(diagnosis: Diagnosis) -> str:
    run = diagnosis.run
    if planned := _planned(diagnosis):
        return planned
    if said := run.stages.get(Stage.PLAN_SUMMARY):
        return said.text.removeprefix("Plan: ")
    would_show_changes = any(walk.traced and not walk.by_eval_tree for walk in run.walks)
    return "no changes" if would_show_changes or Stage.NO_CHANGES in run.stages else ""


def _success(diagnosis: Diagnosis) -> str:
    command = diagnosis.command or "run"
    done = ", ".join(
        f"{n:,} {_DONE.get(action, 'changed')}" for action, n in _tally(diagnosis, "done").most_common()
    )
    if command == "plan":
        result = _plan_result(diagnosis)
    else:
        result = done or ("no changes" if command in ("apply", "destroy") else "")
    sure = "succeeded" if not diagnosis.ending.inferred else "ended with no error (inferred)"
    return f"The {command} {sure}{f': {result}' if result else ''}"


def _cut_off(diagnosis: Diagnosis) -> str:
    run = diagnosis.run
    if diagnosis.awaits_answer:
        question = one_line(run.stages[Stage.PROMPT].text, 80)
        what = "approval" if "want to" in question else f"an answer for {question}"
        planned = _planned(diagnosis)
        waiting = "Waiting" if diagnosis.live else "The log stops, waiting"
        return f"{waiting} for {what}: {planned}" if planned else f"{waiting} for {what}"
    stuck = next((finding for finding in diagnosis.findings if finding.kind == "stuck"), None)
    if stuck and (not stuck.addresses or stuck.inferred):
        return stuck.message
    if stuck:
        return f"Cut off: {short_provider(stuck.message)}"
    if run.graphs and diagnosis.command not in ("init", "output", "show", "state", "console", "version"):
        graph = run.graphs[-1]
        doing = f"in the {graph.name} walk" if graph.walk else f"while the {graph.name} graph was being built"
        return f"The log is cut off {doing}, with no error so far"
    if Stage.PLAN_SUMMARY in run.stages:
        return (
            f"Planned {_planned(diagnosis) or 'no changes'}; the log does not show whether an apply followed"
        )
    if diagnosis.work.all:
        return "The log is cut off, with no error so far"
    if run.has_banner and diagnosis.command in ("plan", "apply", "destroy") and not diagnosis.live:
        return "The log stops before any graph is built; if Terraform exited, the reason is on the console"
    return f"The log shows no error, nor how the {diagnosis.command or 'run'} ended"


def _asides(diagnosis: Diagnosis) -> list[str]:
    kinds = Counter(finding.kind for finding in diagnosis.findings)
    asides = ["dumps are torn"] if any(is_torn(graph) for graph in diagnosis.run.graphs[-1:]) else []
    if diagnosis.outcome == "succeeded" and diagnosis.working_timing.slot_verdict:
        asides.append("bound by slots")
    if kinds["retry"]:
        asides.append(counted(kinds["retry"], "retry", "retries"))
    if warned := kinds["warning"] + kinds["inconsistent"]:
        where = {a for f in diagnosis.findings if f.kind in ("warning", "inconsistent") for a in f.addresses}
        asides.append(
            counted(warned, "warning") + (f" on {counted(len(where), 'instance')}" if where else "")
        )
    return asides


def damage(diagnosis: Diagnosis) -> Iterator[str]:
    """What was odd about the run's dumps."""
    run = diagnosis.run
    graphs = [graph for graph in run.graphs[:-1] if graph.name not in MINOR_GRAPHS] + run.graphs[-1:]
    if torn := [graph for graph in graphs if is_torn(graph)]:
        names = some(list({graph.name: None for graph in torn}), 6)
        line = torn[0].line
        yield f"The dumps are torn, so these graphs are recovered only in part: {names} (line {line})."
    if any((shape := graph.shape()) and shape.unindented and not shape.torn for graph in graphs):
        yield "The dumps have lost their indentation; the edges were recovered from the order of the rows."
    for graph in graphs[-1:]:
        if not is_complete(run, graph) and not diagnosis.live and not (graph in torn and graph.walk):
            line = graph.steps[-1].line if graph.steps else graph.line
            yield f"The build of the {graph.name} graph is cut off (line {line})."


def blind_spots(diagnosis: Diagnosis) -> Iterator[str]:
    """What this kind of log cannot show, and the setting that would."""
    run = diagnosis.run
    if Stage.REMOTE_OPERATION in run.stages:
        yield "The work ran remotely, so it is not in this log. Set TF_LOG=TRACE in the remote workspace."
    elif diagnosis.command not in (None, "plan", "apply", "destroy", "refresh", "import", "validate"):
        return
    elif not any(map(has_vertices, run.graphs)) and (diagnosis.work.all or not run.has_banner):
        yield "This log has no dependency graph. TF_LOG=TRACE records one."
    elif run.walks and not any(walk.traced for walk in run.walks):
        yield (
            "Below TRACE there are no visits or graph steps, so times and statuses are inferred. "
            "Use TF_LOG=TRACE."
        )
    if any(map(diagnosis.lacks_detail, diagnosis.findings)):
        yield "An error's detail goes only to the console. Record with 2>&1 to keep both."
