"""Which command ran, and what evidence there is that it reached its end."""

from typing import NamedTuple

from tftui.model.address import address_of
from tftui.model.run import Run
from tftui.model.walk import Walk
from tftui.parse.events import Stage

_LAST_WALKS = {
    "apply": ("apply", "destroy"),
    "destroy": ("apply", "destroy"),
    "plan": ("plan", "plan-destroy"),
    "refresh": ("refresh", "apply"),
    "validate": ("validate",),
    "import": ("import", "plan"),
}
_LAST_WORDS = {
    Stage.APPLY_COMPLETE: "apply",
    Stage.DESTROY_COMPLETE: "destroy",
    Stage.IMPORT_COMPLETE: "import",
    Stage.PLAN_FOOTER: "plan",
    Stage.VALID: "validate",
    Stage.INITIALIZED: "init",
}
_SIGNS_OF_APPLY = (Stage.APPLY_OPERATION, Stage.APPLYING, Stage.PROMPT, Stage.CANCELLED)
_BUILT_IN = "terraform"
_CHANGES = ("create", "update", "delete", "replace")


class Ending(NamedTuple):
    closed: bool  # the process went through its shutdown
    finished: bool  # the command's last walk, or the console, reached the end
    inferred: bool = False  # only the plugins' exits show it
    line: int = 0


def command(run: Run) -> str | None:
    if run.arguments is not None:
        asks_version = any(word.lstrip("-") in ("v", "version") for word in run.arguments)
        typed = next((word for word in run.arguments if not word.startswith("-")), None)
        return typed or ("version" if asks_version else None)
    stages = run.stages
    for stage, name in _LAST_WORDS.items():
        if stage in stages:
            return name
    if (
        any(stage in stages for stage in _SIGNS_OF_APPLY)
        or any(work.action in _CHANGES for work in list(run.console.values()))
        or any(walk.changes_things for walk in run.walks)
    ):
        return "apply"
    if Stage.PLAN_OPERATION in stages or Stage.PLAN_COMPLETED in stages or Stage.NO_CHANGES in stages:
        return "plan"
    return "init" if Stage.INITIALIZING in stages and not (run.changes or run.console) else None


def ending(run: Run, name: str | None) -> Ending:
    stages = run.stages
    for stage in _LAST_WORDS:
        if stage in stages:
            return Ending(True, True, line=stages[stage].line)
    if name == "plan" and Stage.NO_CHANGES in stages:
        return Ending(True, True, line=stages[Stage.NO_CHANGES].line)

    walk = run.walks[-1] if run.walks else None
    since = max(run.graphs[-1].line if run.graphs else 0, walk.line if walk else 0)
    last_words = [stages[s].line for s in (Stage.SHUTDOWN, Stage.PLAN_COMPLETED) if s in stages]
    closed_at = max((line for line in last_words if line > since), default=0)
    is_last_walk = walk is not None and walk.name in _LAST_WALKS.get(name or "apply", ())

    if walk and _tells_how_it_ended(walk, closed=bool(closed_at)):
        # A plan can still fail when its apply graph is checked, and an old walk's last mark comes early.
        needs_shutdown = name == "plan" or walk.by_eval_tree
        finished = is_last_walk and walk.reached_root and (bool(closed_at) or not needs_shutdown)
        return Ending(bool(closed_at) or "root" in walk.skipped, finished, line=closed_at or run.last_line)
    if walk is None or not (run.graphs[-1].announced or walk.traced):
        # Below DEBUG there are no walks, only the phases.
        phase = stages.get(Stage.PLANNING if name == "plan" else Stage.APPLYING)
        if phase and name in ("plan", "apply", "destroy"):
            is_last_walk, since = True, phase.line
    if closed_at:
        return Ending(True, is_last_walk, not (walk and walk.traced), closed_at)
    exited = _plugins_exited(run, since, walk)
    closed = bool(exited) and is_last_walk
    return Ending(closed, closed and not _has_built_in_work_left(run, walk), True, exited)


def _has_built_in_work_left(run: Run, walk: Walk | None) -> bool:
    """The built-in provider is no process, so its instances can start after the last plugin has exited."""
    if walk is None or not walk.changes_things:
        return False
    started = {visit.address.text for visit in walk.visits[:]}
    return any(
        _provider_type(provider) == _BUILT_IN and address_of(vertex).text not in started
        for vertex, provider in list(run.graphs[-1].providers.items())
        if address_of(vertex).is_managed
    )


def _tells_how_it_ended(walk: Walk, *, closed: bool) -> bool:
    """Up to 0.11 the root logs no visit, so a walk can end well and leave no mark but the shutdown."""
    unmarked = walk.by_eval_tree and closed and not (walk.reached_root or walk.skipped)
    return walk.traced and not unmarked


def _plugins_exited(run: Run, since: int, walk: Walk | None) -> int:
    """The line at which the last plugin exited, if none is left or still to come."""
    exits = list(run.plugin_exits)
    started = len(run.plugin_starts) or len(run.plugins_configured)
    if not started or len(exits) < started or exits[-1] < since:
        return 0
    if walk and walk.changes_things:
        paths = " ".join(start.path for start in run.plugin_starts[:] if start.line > since)
        needed = set(map(_provider_type, list(run.graphs[-1].providers.values())))
        needed.discard(_BUILT_IN)
        if run.plugin_starts and any(f"provider-{name}" not in paths for name in needed):
            return 0
        if walk.visits and walk.visits[-1].line > exits[-1]:
            return 0
    return exits[-1]


def _provider_type(provider: str) -> str:
    """`aws`, from `provider["host/hashicorp/aws"].west` or `provider.aws.west`."""
    if '"' in provider:
        return provider.rpartition('provider["')[2].partition('"')[0].rpartition("/")[2]
    return provider.rpartition("provider.")[2].partition(".")[0]
