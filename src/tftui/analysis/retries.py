"""Calls that had to be made again, and provider lines that keep repeating while work is open."""

import re
from collections import defaultdict

from tftui.analysis.calls import Calls, HttpCall
from tftui.analysis.finding import Evidence, Finding
from tftui.analysis.resources import Resource
from tftui.analysis.work import WorkIndex
from tftui.model.run import Repeat, Run
from tftui.text import duration

_LEAST_REPEATS = 5
_LEAST_SPAN = 20.0
_SOUNDS_WRONG = re.compile(r"retr[yi]|error|fail|time ?out|throttl| lost", re.IGNORECASE)
_SOUNDS_STUCK = re.compile(rf"{_SOUNDS_WRONG.pattern}|wait|pending|progress", re.IGNORECASE)


def retry_findings(run: Run, index: WorkIndex, calls: Calls, resources: dict[str, Resource]) -> list[Finding]:
    groups: dict[tuple[str, str], list[HttpCall]] = defaultdict(list)
    for call in calls.http:
        if len(call.attempts) > 1:
            groups[call.request.operation, call.attempts[0].label].append(call)
    findings = [_from_calls(group) for group in groups.values()]
    findings += filter(None, (_from_repeat(repeat, index) for repeat in list(run.repeats.values())))
    for finding in findings:
        statuses = {resources[address].status for address in finding.addresses if address in resources}
        if "running" in statuses or ("failed" in statuses and _SOUNDS_WRONG.search(finding.message)):
            finding.severity = "warning"
    return findings


def _from_calls(group: list[HttpCall]) -> Finding:
    worst = max(group, key=lambda call: call.lost)
    others = f" (the worst of {len(group):,} calls)" if group[1:] else ""
    finding = Finding("retry", "info", f"{worst.request.operation} {worst.story}{others}", worst.request.line)
    finding.addresses = list(dict.fromkeys(call.address for call in [worst, *group] if call.address))
    finding.inferred = any(call.guessed for call in group)
    if any(call.last.failed or call.last.response is None for call in group):
        finding.severity = "warning"
    if group[1:]:
        finding.evidence = [
            Evidence(f"{call.address or 'no resource'}: {call.story}", call.request.line, call.address)
            for call in group[:20]
        ]
    return finding


def _from_repeat(repeat: Repeat, index: WorkIndex) -> Finding | None:
    first, last = repeat.first, repeat.last
    span = last.time - first.time
    if repeat.count < _LEAST_REPEATS or span < _LEAST_SPAN or not last.text:
        return None
    throughout = [
        work for work in index.open_at(first.line, first.resource_type) if work.end_line >= last.line
    ]
    if not _SOUNDS_STUCK.search(last.text):
        throughout = [work for work in throughout if work.watched]
    if not throughout and (index.all or not _SOUNDS_STUCK.search(last.text)):
        return None
    message = f"{repeat.count:,} times over {duration(span)}: {last.text}"
    addresses = list(dict.fromkeys(work.address for work in reversed(throughout)))
    return Finding("retry", "info", message, last.line, addresses=addresses[:10], inferred=len(addresses) > 1)


def latest_refusal(calls: Calls, address: str) -> Evidence | None:
    """The last response that a resource got, if it was a failing one."""
    answered = [
        c for c in calls.by_address.get(address, ()) if isinstance(c, HttpCall) and c.attempts[0].response
    ]
    attempt = next((a for a in reversed(answered[-1].attempts) if a.response), None) if answered else None
    if attempt is None or attempt.response is None or not attempt.failed:
        return None
    return Evidence(
        f"latest response: {attempt.request.operation} {attempt.label}", attempt.response.line, address
    )
