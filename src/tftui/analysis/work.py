"""Stretches of work on instances, from whichever lines the log has, and who was at work at a given line."""

import sys
from bisect import bisect_right
from collections import defaultdict
from dataclasses import dataclass
from functools import cached_property

from tftui.model.address import address_of
from tftui.model.run import ConsoleWork, Run
from tftui.model.walk import Visit, Walk

STILL_OPEN = sys.maxsize
_MOST_CANDIDATES = 64
_FURTHEST_BACK = 512


@dataclass(slots=True, eq=False)
class Work:
    """An instance's vertex, from when it was ready, through its wait for a slot, to its end."""

    address: str
    vertex: str
    walk: Walk | None
    action: str | None
    line: int
    ready: float
    began: float | None  # None while it waits for a slot
    began_line: int
    end: float | None
    end_line: int  # STILL_OPEN if no end is logged
    called: bool
    failed: bool
    watched: bool  # the log would show its end; false at DEBUG

    @property
    def is_open(self) -> bool:
        return self.end_line == STILL_OPEN

    def seconds(self, now: float) -> float | None:
        if self.began is None or (self.end is None and not self.watched):
            return None
        return max(0.0, (now if self.end is None else self.end) - self.began)

    def queued(self, now: float) -> float:
        return max(0.0, ((self.end or now) if self.began is None else self.began) - self.ready)


class WorkIndex:
    def __init__(self, run: Run) -> None:
        self.all: list[Work] = []
        self.by_address: dict[str, list[Work]] = defaultdict(list)
        self.now = run.end
        self._console = run.console
        for walk in run.walks:
            instances = [visit for visit in walk.visits[:] if visit.is_instance]
            marks_slots = walk.changes_things or any(visit.slot is not None for visit in instances)
            for visit in instances:
                self._add(_from_visit(visit, walk, marks_slots))
        for console in list(run.console.values()):
            if console.action != "refresh":
                self._add_console(console)

    def _add(self, work: Work) -> None:
        self.all.append(work)
        self.by_address[work.address].append(work)

    def _add_console(self, console: ConsoleWork) -> None:
        self.now = max(self.now, console.start + (console.seconds or 0))
        logged = [work for work in self.by_address.get(console.address, ()) if work.called and work.walk]
        if not logged:
            start, end_line = console.start, console.end_line or STILL_OPEN
            self._add(
                Work(
                    *(console.address, console.address, None, console.action, console.line, start, start),
                    *(console.line, console.end, end_line, True, console.failed, True),
                )
            )
            return
        work = next((work for work in logged if work.action == console.action), logged[-1])
        work.action = work.action or console.action
        if not work.watched and work.began is not None:
            work.watched, work.failed = True, console.failed
            if console.end_line:
                work.end, work.end_line = work.began + (console.seconds or 0), console.end_line

    def end_at_failures(self, failures: dict[str, tuple[int, float]]) -> None:
        """Below TRACE nothing ends failed work but its error, given here by line and time."""
        for address, (line, time) in failures.items():
            for work in self.by_address.get(address, [])[-1:]:
                if work.is_open and work.began is not None and work.line < line:
                    console = self._console.get((address, work.action or ""))
                    elapsed = console.seconds or 0.0 if console else 0.0
                    work.end, work.end_line = max(time, work.began + elapsed), line
                    work.failed = work.watched = True

    @cached_property
    def _by_type(self) -> dict[str | None, list[Work]]:
        started = sorted(
            (work for work in self.all if work.began is not None), key=lambda work: work.began_line
        )
        by_type: dict[str | None, list[Work]] = defaultdict(list, {None: started})
        for work in started:
            by_type[address_of(work.address).resource_type].append(work)
        return by_type

    def open_at(self, line: int, resource_type: str | None = None) -> list[Work]:
        """Work that held a slot at the line, oldest first."""
        started = self._by_type[resource_type]
        stop = bisect_right(started, line, key=lambda work: work.began_line)
        recent = started[max(0, stop - _FURTHEST_BACK) : stop]
        found = [work for work in recent if work.end_line >= line]
        if found and not found[-1].watched:
            found = [work for work in found if work.walk is found[-1].walk]
        return found[-_MOST_CANDIDATES:]


def _from_visit(visit: Visit, walk: Walk, marks_slots: bool) -> Work:
    unmarked = not marks_slots or visit.end is not None
    began = visit.ready if visit.slot is None and unmarked else visit.slot
    return Work(
        visit.address.text,
        visit.vertex,
        walk,
        visit.action,
        visit.line,
        visit.ready,
        began,
        visit.slot_line or visit.line,
        visit.end,
        visit.end_line or STILL_OPEN,
        visit.called,
        visit.failed,
        visit.traced,
    )
