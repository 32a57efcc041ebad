"""The thread that reads the log and diagnoses it, so that the screen never waits for either.

Only this thread changes the model. The screen gets finished snapshots, and reads the model only
where it grows by appending.
"""

import gc
import threading
import time
from collections.abc import Callable
from dataclasses import dataclass, field

from tftui.analysis.diagnosis import Diagnosis
from tftui.analysis.steps import changing_steps, step_change
from tftui.ingest import Ingest
from tftui.limits import BadInput
from tftui.model.run import Run
from tftui.tui.selection import current_run, home_graph

_POLL = 0.03
_QUIET = 1.0  # seconds without data after which the file is polled less often
_BURST = 1.0  # snapshots take at most half of the time, but may run this many seconds ahead of that
_READ_BEFORE_THE_SCREEN = 3 << 20
_RECENT = 60.0  # with -f, a file written this lately is taken to be growing
_GIVEN_UP = 900.0  # a file silent for this long is no longer live
_FREEZE_EVERY = 20_000  # lines
_KEY_GRACE = 0.03


@dataclass
class Snapshot:
    diagnoses: list[Diagnosis]
    lines: int = 0
    loading: bool = False
    fraction: float | None = None
    live: bool = False
    last_data: float = 0.0  # on the monotonic clock
    age: float | None = None  # seconds since a file that has stopped was written
    notice: str | None = None
    notes: list[str] = field(default_factory=list)
    error: str | None = None
    is_log: bool = True


class Loader:
    def __init__(self, ingest: Ingest, *, follow: bool) -> None:
        self.ingest = ingest
        self.prepare: Callable[[Snapshot], None] = lambda snapshot: (
            None
        )  # runs here, before the screen gets it
        self._follow = follow
        self._stopped = threading.Event()
        self._by_run: dict[Run, Diagnosis] = {}
        self._caught_up = False
        self._growing = False
        self._last_data = time.monotonic()
        self._last_key = 0.0
        self._frozen_at = 0
        self._error: str | None = None

    def prime(self) -> Snapshot:
        """Read enough to refuse what is no log, and all of a small one, before the screen opens."""
        ingest, source = self.ingest, self.ingest.source
        writer_alive = source.writer_alive
        while ingest.step():
            small = source.length / (source.fraction_read or 1) < _READ_BEFORE_THE_SCREEN
            if not small and (ingest.is_log or source.length > _READ_BEFORE_THE_SCREEN):
                return self._snapshot(loading=True)
        self._catch_up()
        if not (self._follow or writer_alive):
            ingest.require_log()
        return self._snapshot(loading=False)

    def start(self, deliver: Callable[[Snapshot], object]) -> None:
        threading.Thread(target=self._run, args=(deliver,), name="loader", daemon=True).start()

    def stop(self) -> None:
        self._stopped.set()

    def make_way(self) -> None:
        """A key was pressed: leave the interpreter to the screen for a moment."""
        self._last_key = time.monotonic()

    def _run(self, deliver: Callable[[Snapshot], object]) -> None:
        try:
            self._read(deliver)
        except BadInput as error:
            self._error = str(error)
        except MemoryError:
            self._error = "past a limit: there is not enough memory for this log"
        except Exception as error:  # a bug of ours must not take the screen, or a live run's view, with it
            self._error = f"tftui failed to read further: {type(error).__name__}: {error}"
        else:
            return
        try:
            snapshot = self._snapshot(loading=False)
        except Exception:
            snapshot = Snapshot(list(self._by_run.values()) or [Diagnosis(Run(None, 1))], error=self._error)
        deliver(snapshot)

    def _read(self, deliver: Callable[[Snapshot], object]) -> None:
        ingest, source = self.ingest, self.ingest.source
        unseen, shown = False, (self._is_live, source.notice)
        paid_at = time.monotonic()  # when the time spent on snapshots will have been made up for
        next_progress = paid_at + 0.2
        while not self._stopped.is_set():
            self._yield_to_keys()
            writer_gone = source.writer_alive is False
            more = ingest.step()
            if more:
                unseen, self._last_data = True, time.monotonic()
                self._growing |= self._caught_up
            elif writer_gone:
                ingest.finish()
                self._caught_up = True
                self._send(deliver, loading=False)
                return
            started = time.monotonic()
            behind = more and (not self._caught_up or (source.fraction_read or 1) < 1)
            due = started >= (next_progress if more else paid_at - _BURST)
            # With `more` and not `behind`, the next read tells whether that was all.
            if due and more == behind and (unseen or shown != (self._is_live, source.notice)):
                if not more:
                    self._catch_up()
                unseen, shown = more, (self._is_live, source.notice)
                self._send(deliver, loading=more)
                cost = time.monotonic() - started
                paid_at, next_progress = max(paid_at, started) + 2 * cost, started + max(0.3, 8 * cost)
            if not more:
                ingest.follow()
                self._stopped.wait(_POLL if started - self._last_data < _QUIET else 3 * _POLL)

    def _yield_to_keys(self) -> None:
        if (pause := self._last_key + _KEY_GRACE - time.monotonic()) > 0:
            self._stopped.wait(pause)
            self._last_key = 0.0

    def _catch_up(self) -> None:
        self.ingest.preview()
        if not self._caught_up:
            self._caught_up = True
            age = self.ingest.source.seconds_since_write
            if self._follow and (age is None or age < _RECENT):
                self._growing, self._last_data = True, time.monotonic() - (age or 0)
            gc.freeze()  # or the collector would stall the screen to walk the whole model

    def _send(self, deliver: Callable[[Snapshot], object], *, loading: bool) -> None:
        if loading or self.ingest.lines.count > self._frozen_at + _FREEZE_EVERY:
            self._frozen_at = self.ingest.lines.count
            gc.freeze()
        snapshot = self._snapshot(loading=loading)
        self.prepare(snapshot)
        deliver(snapshot)
        # With nothing more to read, read the dumps that the first keys are likely to need.
        graph = None if loading or snapshot.live else home_graph(current_run(snapshot.diagnoses))
        if graph:
            for index in reversed(changing_steps(graph)):
                self._yield_to_keys()
                step_change(graph, index)
            gc.freeze()

    @property
    def _is_live(self) -> bool:
        writer_alive = self.ingest.source.writer_alive
        if self._error or writer_alive is not None:
            return bool(writer_alive) and not self._error
        return self._growing and time.monotonic() - self._last_data < _GIVEN_UP

    def _snapshot(self, *, loading: bool) -> Snapshot:
        ingest, source, live = self.ingest, self.ingest.source, self._is_live
        diagnoses = []
        for run in ingest.log.runs:
            open_ended = (live or loading) and not run.followed_by_another
            earlier = self._by_run.get(run)
            if earlier is None or (earlier.revision, earlier.live) != (run.revision, open_ended):
                earlier = self._by_run[run] = Diagnosis(run, live=open_ended, earlier=earlier)
            diagnoses.append(earlier)
        return Snapshot(
            diagnoses or [Diagnosis(Run(None, 1), live=live or loading)],
            ingest.lines.count,
            loading and not self._caught_up,
            source.fraction_read,
            live,
            self._last_data,
            source.seconds_since_write if source.writer_alive is None else None,
            source.notice,
            [] if live or loading else ingest.notes,
            self._error,
            ingest.is_log,
        )
