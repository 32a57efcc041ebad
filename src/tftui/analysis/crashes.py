"""Panics and dead plugins, and the resource that set one off."""

import re

from tftui.analysis.failures import Failure
from tftui.analysis.finding import Evidence, Finding
from tftui.analysis.work import WorkIndex
from tftui.model.address import address_of
from tftui.model.run import Run
from tftui.parse.events import Frame, Panic, PluginExited, Stage

_PLUGIN_DIED = re.compile(
    r"Plugin did not respond|(?:[\w.\[\]\"-]+: )?(?:unexpected EOF|connection is shut down)$"
    r"|rpc error: code = Unavailable desc = (?:transport is closing|connection error|error reading from server|$)"
    r"|The terraform-provider-\S+ plugin crashed!"
)
_LOST_ITS_PLUGIN = re.compile(r"Request cancelled|Plugin error|.*rpc error: code = (?:Canceled|Unavailable)")
_BINARY = re.compile(r"terraform-provi(?:der|sioner)-([\w-]+?)(?:_v?(\d[\w.+-]*?))?(?:_x\d)?(?:\.exe)?$")
_FRAMEWORKS = re.compile(
    r"hashicorp/terraform(?:-plugin-[\w-]+)?[/@]|hashicorp/go-plugin|google\.golang\.org/grpc|^(?:reflect|net/rpc|runtime)\."
)


def is_own_frame(frame: Frame, finding: Finding) -> bool:
    """Whether the frame is the crashed program's own code, not a library's that called it."""
    if not finding.in_plugin:
        return not frame.function.startswith(("runtime.", "reflect."))
    return not _FRAMEWORKS.search(frame.function)


def short_function(frame: Frame) -> str:
    return frame.function.rpartition("/")[2].partition(".")[2] or frame.function


def short_file(frame: Frame) -> str:
    return f"{frame.file.rpartition('/')[2]}:{frame.line}"


def core_crashed(run: Run) -> bool:
    own = [panic for panic in list(run.panics.values()) if panic.plugin is None and not _is_a_plugins(panic)]
    return bool(own or run.panicked)


def _is_a_plugins(panic: Panic) -> bool:
    return panic.plugin is not None or any(
        "terraform-provider-" in f.function + f.file for f in panic.frames[:8]
    )


def crash_findings(
    run: Run, index: WorkIndex, failures: list[Failure]
) -> tuple[list[Finding], list[Failure]]:
    """The crashes, and the failures that they do not explain."""
    panics = _distinct(
        sorted(run.panics.copy().values(), key=lambda panic: (panic.plugin is None, panic.line))
    )
    findings = [_from_panic(run, panic) for panic in panics]
    died = [failure for failure in failures if _PLUGIN_DIED.match(failure.summary)]
    exits = [exit for exit in list(run.plugin_exits.values()) if exit.error]
    interrupted = Stage.INTERRUPT in run.stages
    if not any(finding.in_plugin for finding in findings):
        # Terraform kills a plugin that is slow to leave, and Ctrl-C can reach one, so an exit alone is no crash.
        lost = died or [failure for failure in failures if _LOST_ITS_PLUGIN.match(failure.summary)]
        if (died and not interrupted) or (exits and lost and not interrupted):
            findings.append(_from_death(exits, lost[0]))
    if all(finding.in_plugin for finding in findings):
        if run.panicked:
            who = f"{_product(run)} panicked"
            findings.append(
                Finding("crash", "error", f"{run.panicked.vertex} panicked", run.panicked.line, who=who)
            )
            findings[
                -1
            ].detail = "The stack goes to stderr, never to TF_LOG_PATH. Record with 2>run.log to keep it."
        elif Stage.CRASH_BANNER in run.stages and not findings:
            line = run.stages[Stage.CRASH_BANNER].line
            findings.append(
                Finding("crash", "error", "crash banner, with no stack", line, who=_product(run) + " crashed")
            )

    rest = failures
    for finding in findings:
        if finding.in_plugin:
            dead = [f for f in rest if _PLUGIN_DIED.match(f.summary) or _LOST_ITS_PLUGIN.match(f.summary)]
            rest = [failure for failure in rest if failure not in set(dead)] if dead else rest
            _blame_in_plugin(finding, index, dead)
        elif not finding.message.startswith("SIG"):
            _blame_in_core(finding, run)
    return findings, rest


def _distinct(panics: list[Panic]) -> list[Panic]:
    """The console repeats a logged trace, and several processes of one plugin can die the same way."""
    kept: dict[str, Panic] = {}
    for panic in panics:
        same = kept.setdefault(panic.message, panic)
        if not same.frames and panic.frames:
            kept[panic.message] = Panic(same.line, same.time, same.plugin, same.message, panic.frames)
    return list(kept.values())


def _product(run: Run) -> str:
    return "OpenTofu" if run.product == "opentofu" else "Terraform"


def _provider(binary: str) -> str:
    name = _BINARY.search(binary)
    return f"Provider {name[1]}{f' v{name[2]}' if name[2] else ''}" if name else "A plugin"


def _from_panic(run: Run, panic: Panic) -> Finding:
    finding = Finding("crash", "error", panic.message, panic.line, frames=panic.frames[:])
    verb = "dumped its goroutines" if panic.message.startswith("SIGQUIT") else "panicked"
    finding.in_plugin = _is_a_plugins(panic)
    finding.who = f"{_provider(panic.plugin or '') if finding.in_plugin else _product(run)} {verb}"
    before = [line for line in run.lines_before_panic.get(panic.line, []) if panic.time - line.time < 30][-3:]
    finding.evidence = [Evidence(f"just before: {line.text}", line.line) for line in before if line.text]
    return finding


def _from_death(exits: list[PluginExited], first_failure: Failure) -> Finding:
    if not exits:
        return Finding(
            "crash", "error", first_failure.summary, first_failure.line, who="A plugin died", in_plugin=True
        )
    exit = exits[0]
    finding = Finding("crash", "error", f"plugin process exited: {exit.error}", exit.line)
    finding.who, finding.in_plugin = f"{_provider(exit.path)} died", True
    if exit.error == "signal: killed":
        finding.evidence.append(
            Evidence("The log does not say who killed it. Often memory ran out.", exit.line)
        )
    return finding


def _blame_in_plugin(finding: Finding, index: WorkIndex, dead: list[Failure]) -> None:
    finding.detail = "\n".join(
        dict.fromkeys(
            f"{f'{failure.address}: ' if failure.address else ''}{failure.summary}{f'. {detail}' if detail else ''}"
            for failure in dead
            for detail in [" ".join(failure.detail.split())]
        )
    )
    lost = list(
        dict.fromkeys(f.address for f in dead if f.address and address_of(f.address).kind == "resource")
    )
    at_work = {work.address for work in index.open_at(finding.line)}
    suspects = [address for address in lost if address in at_work]
    if not suspects and len(lost) > 1:
        suspects = [f.address for f in dead if f.address in set(lost) and f.summary != "Request cancelled"]  # type: ignore[misc]
    if not dead:
        name = finding.who.split()[1]
        suspects = sorted(
            a for a in at_work if address_of(a).resource_type.removeprefix("data.").startswith(name)
        )
    suspects = _named_in_frames(list(dict.fromkeys(suspects or lost)), finding.frames)
    one_resource = len({address_of(address).config for address in suspects}) == 1
    while_stopping = any(frame.function.endswith("_Stop_Handler") for frame in finding.frames)
    if not while_stopping and (len(suspects) == 1 or (one_resource and finding.frames)):
        finding.addresses = list(dict.fromkeys(suspects + lost))
        finding.inferred = True
    finding.victims = [address for address in lost if not finding.addresses or address not in suspects]


def _named_in_frames(suspects: list[str], frames: list[Frame]) -> list[str]:
    """A provider names its functions and files after the resource type."""
    stack = " ".join(frame.function.rpartition("/")[2] + frame.file.rpartition("/")[2] for frame in frames)
    stack = stack.lower().replace("_", "")

    def fit(address: str) -> int:
        words = address_of(address).resource_type.split("_")[1:]
        tails = ("".join(words[skip:]) for skip in range(len(words)))
        return max(
            (len(tail) for tail in tails if f"resource{tail}" in stack or len(tail) > 3 and tail in stack),
            default=0,
        )

    best = max(map(fit, suspects), default=0)
    return [address for address in suspects if fit(address) == best]


def _blame_in_core(finding: Finding, run: Run) -> None:
    visits = run.walks[-1].visits[:] if run.walks else []
    if run.panicked:
        finding.addresses = [address_of(run.panicked.vertex).text]
        return
    words = set(finding.message.split())
    named = [visit for visit in visits if visit.address.text in words and visit.address.kind != "other"]
    # The culprit logs `visit complete` as the panic unwinds, so it is the last to end, if not the one left open.
    last = max(visits, key=lambda visit: visit.end_line, default=None)
    unwound = (
        [last] if last and 0 <= finding.line - last.end_line < 30 and last.address.kind != "other" else []
    )
    still_open = [visit for visit in visits if not visit.end_line]
    old = bool(run.walks) and run.walks[-1].by_eval_tree
    if suspects := named or (still_open if old and len(still_open) == 1 else [] if old else unwound):
        finding.addresses, finding.inferred = [suspects[0].address.text], True
