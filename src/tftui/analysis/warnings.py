"""Findings that stop nothing: legacy providers' inconsistencies, and warnings."""

from tftui.analysis.failures import is_error
from tftui.analysis.finding import Finding
from tftui.model.address import address_of
from tftui.model.run import Run


def inconsistency_findings(run: Run) -> list[Finding]:
    findings: dict[str, Finding] = {}
    addresses: dict[str, dict[str, None]] = {}
    for warning in list(run.inconsistencies.values()):
        for problem in map(str.strip, warning.problems):
            if problem not in findings:
                detail = (
                    f"Provider {warning.provider} produced {warning.what}, which the legacy SDK is allowed."
                )
                findings[problem] = Finding("inconsistent", "warning", problem, warning.line, detail)
            addresses.setdefault(problem, {})[warning.address] = None
    for problem, finding in findings.items():
        finding.addresses = list(addresses[problem])
    return list(findings.values())


def warning_findings(run: Run, *, unexplained: bool) -> list[Finding]:
    """`unexplained`: the run did not succeed and nothing says why, so any line at ERROR may be the clue."""
    findings: dict[str, Finding] = {}
    for diagnostic in list(run.diagnostics.values()):
        stray = diagnostic.origin == "core"
        if is_error(run, diagnostic) or diagnostic.origin in ("eval", "hint") or (stray and not unexplained):
            continue
        if diagnostic.summary not in findings:
            finding = Finding("warning", "warning", diagnostic.summary, diagnostic.line, diagnostic.detail)
            findings[diagnostic.summary] = finding
        finding = findings[diagnostic.summary]
        finding.location = finding.location or diagnostic.location
        if diagnostic.vertex:
            finding.addresses.append(address_of(diagnostic.vertex).text)
    if unexplained:
        for line in run.provider_errors[-5:]:
            if "use of closed network connection" not in line.text:  # every old plugin logs this as it leaves
                findings.setdefault(
                    line.text, Finding("warning", "info", line.text, line.line, f"Logged by {line.plugin}.")
                )
    return list(findings.values())
