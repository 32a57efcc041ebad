"""Plugins: their processes, their calls and what they say."""

import re
from collections import deque

from tftui.model.run import Repeat, Run
from tftui.parse import events
from tftui.parse.events import Event

_NUMBERS = re.compile(r"(?<![\w.-])\d[\d.]*+(?:m?s|m[\d.]+s)?(?![\w-])")
_MOST_REPEATS = 20_000
_MOST_PROVIDER_ERRORS = 200


class ProviderRecorder:
    def __init__(self, run: Run) -> None:
        self._run = run

    def plugin_started(self, event: events.PluginStarted) -> None:
        self._run.plugin_starts.append(event)

    def plugin_exited(self, event: events.PluginExited) -> None:
        self._run.plugin_exits[event.line] = event

    def rpc(self, event: events.Rpc) -> None:
        self._run.rpcs.append(event)

    def http_message(self, event: events.HttpMessage) -> None:
        self._run.http[event.line] = event

    def provider_line(self, event: events.ProviderLine) -> None:
        run = self._run
        if event.plugin not in run.recent_lines:
            run.recent_lines[event.plugin] = deque(maxlen=6)
        run.recent_lines[event.plugin].append(event)
        if event.level.startswith("ERR") and len(run.provider_errors) < _MOST_PROVIDER_ERRORS:
            run.provider_errors.append(event)
        key = event.plugin, _NUMBERS.sub("#", event.text)
        if repeat := run.repeats.get(key):
            repeat.last = event
            repeat.count += 1
        else:
            if len(run.repeats) >= _MOST_REPEATS:
                commonest = sorted(run.repeats.items(), key=lambda item: -item[1].count)
                run.repeats = dict(commonest[: _MOST_REPEATS // 4])
            run.repeats[key] = Repeat(event, event)

    def take_back(self, event: Event) -> None:
        if isinstance(event, events.HttpMessage):
            self._run.http.pop(event.line, None)
        elif isinstance(event, events.PluginExited):
            self._run.plugin_exits.pop(event.line, None)
