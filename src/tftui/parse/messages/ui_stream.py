"""The `-json` UI stream, which `json_lines` passes on as records of the logger `ui`."""

import json
from collections.abc import Iterator
from typing import Any

from tftui.parse.events import Banner, ChangePlanned, Diagnostic, Event, Progress, Reached, Stage
from tftui.parse.messages.rule import Body, Record, Rule

_SUMMARIES = {"plan": Stage.PLAN_SUMMARY, "apply": Stage.APPLY_COMPLETE, "destroy": Stage.DESTROY_COMPLETE}


def _message(line: int, time: float, text: str, _: Body) -> Iterator[Event]:
    try:
        yield from list(_events(line, time, json.loads(text)))
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        return  # a damaged or unknown message stays in the log view


def _events(line: int, time: float, message: dict[str, Any]) -> Iterator[Event]:
    kind, words = message["type"], str(message.get("@message", ""))
    if kind == "version":
        product = "opentofu" if "tofu" in message else "terraform"
        yield Banner(line, time, product, str(message.get("tofu") or message["terraform"]), alone=True)
    elif kind == "planned_change":
        change = message["change"]
        yield ChangePlanned(line, time, str(change["resource"]["addr"]), _action(change["action"]))
    elif kind == "change_summary":
        yield Reached(line, time, _SUMMARIES[message["changes"]["operation"]], words)
    elif kind == "diagnostic":
        yield _diagnostic(line, time, message["diagnostic"])
    elif kind.startswith(("apply_", "refresh_")):
        yield _progress(line, time, kind, message["hook"])
    elif kind == "log" and words.lstrip().startswith("Interrupt received"):
        yield Reached(line, time, Stage.INTERRUPT)


def _action(word: str) -> str:
    return {"noop": "no-op", "remove": "forget", "move": "no-op"}.get(word, str(word))


def _progress(line: int, time: float, kind: str, hook: dict[str, Any]) -> Progress:
    action = "refresh" if kind.startswith("refresh") else _action(hook["action"])
    progress = Progress(line, time, str(hook["resource"]["addr"]), action, "started", timed=True)
    if kind.endswith("progress"):
        progress.phase = "running"
    elif kind.endswith("complete"):
        progress.phase = "done"
    elif kind.endswith("errored"):
        progress.phase = "failed"
    if "elapsed_seconds" in hook:
        progress.seconds = float(int(hook["elapsed_seconds"]) % 10**9)
    return progress


def _diagnostic(line: int, time: float, fields: dict[str, Any]) -> Diagnostic:
    diagnostic = Diagnostic(
        line, time, "console", str(fields["summary"]), str(fields.get("detail", "")).strip()
    )
    diagnostic.vertex = str(fields.get("address", "")) or None
    if fields["severity"] != "error":
        diagnostic.severity = "warning"
    if where := fields.get("range"):
        diagnostic.location = f"{where['filename']}:{where['start']['line']}"
    return diagnostic


RULES: list[Rule] = [Record(r"ui: (\{.*)", _message, "nothing")]
