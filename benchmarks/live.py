"""Measure tftui on a running apply, by file and by pipe, and print a Markdown table."""

import os
import random
import shlex
import sys
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import partial
from pathlib import Path
from statistics import median

from benchmarks import Failed, flood, options, processes
from benchmarks.synthetic import Script, independent
from benchmarks.table import Table, milliseconds, seconds, size
from benchmarks.terminal import Frame, Terminal

PARTS = ("latency", "rest", "flood")
_WAYS = ("By file", "By pipe")
_RUNNING = 10
_WATCH = 5.0
_FLOOD_BYTES = 200_000_000


class Apply:
    """A scripted run with ten resources under way, and tftui watching it."""

    def __init__(self, terminal: Terminal, out: int, done: int, to_come: int) -> None:
        self.terminal, self._out, self._done = terminal, out, done
        self._script = Script(real_time=True)
        self._addresses = list(independent(done + _RUNNING + to_come))
        self._script.begin(dict.fromkeys(self._addresses, ()))
        for number, address in enumerate(self._addresses[: done + _RUNNING]):
            self._script.start(address)
            if number < done:
                self._script.finish(address)
        self._write()
        terminal.wait_for("the live run", self._is_up_to_date, 30)

    def _write(self) -> float:
        data = self._script.take().encode()
        started = time.monotonic()
        while data:
            data = data[os.write(self._out, data) :]
        return started

    def _is_up_to_date(self, frame: Frame) -> bool:
        return "LIVE" in frame.rows[0] and f" {self._done:,} done" in frame.rows[1]

    def finish_one(self) -> float:
        """Seconds from the write of one line until the header counts it."""
        self._script.finish(self._addresses[self._done])
        self._done += 1
        written = self._write()
        self.terminal.record_for(0.4)
        shown = next(filter(self._is_up_to_date, self.terminal.replay()), None)
        return (shown or self.terminal.wait_for("the line", self._is_up_to_date, 10)).time - written

    def start_one(self) -> None:
        self._script.start(self._addresses[self._done + _RUNNING - 1])
        self._write()

    def end(self) -> None:
        for address in self._addresses[self._done :]:
            self._script.finish(address)
        self._script.end()
        self._write()
        self.terminal.wait_for("the verdict", lambda frame: "SUCCEEDED" in frame.rows[0], 30)
        self.terminal.record_for(1.0)


@contextmanager
def _watched(tftui: str, way: str, directory: Path, *, done: int = 0, to_come: int = 0) -> Iterator[Apply]:
    if way == "By file":
        log = directory / "apply.log"
        out = os.open(log, os.O_WRONLY | os.O_CREAT | os.O_TRUNC | os.O_APPEND)
        terminal = Terminal([tftui, "-f", str(log)])
    else:
        source, out = os.pipe()
        terminal = Terminal([tftui], stdin=source)
        os.close(source)
    try:
        with terminal:
            yield Apply(terminal, out, done, to_come)
    except BrokenPipeError as error:
        raise Failed("tftui broke the pipe") from error
    finally:
        os.close(out)


def latency(table: Table, tftui: str, directory: Path, repeat: int) -> None:
    count = 5 * repeat
    pause = partial(random.Random(0).uniform, 0.1, 0.3)  # or the writes could fall in step with the polling
    for done in (0, flood.RESOURCES):
        row = f"A written line to the screen, median / worst of {count}, after {done:,} resources"
        for way in _WAYS:
            with (
                table.attempt(f"latency {way.lower()}, after {done:,} resources"),
                _watched(tftui, way, directory, done=done, to_come=count) as apply,
            ):
                times = []
                for _ in range(count):
                    apply.terminal.record_for(pause())
                    times.append(apply.finish_one())
                    apply.start_one()
                table.put(row, way, f"{milliseconds(median(times))} / {milliseconds(max(times))}")


def _cost(terminal: Terminal) -> tuple[str, bool]:
    """CPU and bytes over some seconds, and whether the screen changed in them."""
    terminal.replay()
    pid = terminal.process.pid
    cpu, received = processes.cpu_seconds(pid), terminal.received
    terminal.record_for(_WATCH)
    cpu, received = processes.cpu_seconds(pid) - cpu, terminal.received - received
    changed = any(frame.changed for frame in terminal.replay())
    return f"{cpu / _WATCH:.1%} of a core, {size(received / _WATCH)}/s", changed


def rest(table: Table, tftui: str, directory: Path) -> None:
    for way in _WAYS:
        with table.attempt(f"at rest {way.lower()}"), _watched(tftui, way, directory) as apply:
            apply.terminal.record_for(1.0)
            cost, changed = _cost(apply.terminal)
            if not changed:
                raise apply.terminal.failure("no clock ticked")
            table.put(f"While the clocks of {_RUNNING} resources tick", way, cost)
            apply.end()
            table.put("When nothing changes: the run over, the log still open", way, _cost(apply.terminal)[0])


def _flood_times(tftui: str, directory: Path) -> tuple[float, float]:
    result, log = directory / "seconds", directory / "flood.log"
    writer = shlex.join([sys.executable, "-m", flood.__name__, str(_FLOOD_BYTES), str(result)])
    processes.run(["sh", "-c", f"{writer} >> {shlex.quote(str(log))}"])
    into_file = float(result.read_text())
    log.unlink()
    result.unlink()
    with Terminal(["sh", "-c", f"{writer} | {shlex.quote(tftui)}"]) as terminal:
        while not result.exists():
            terminal.record_for(0.1)
            if time.monotonic() - terminal.started > 120:
                raise Failed("the writer did not finish")
        through_pipe = float(result.read_text())
        verdict = f"{flood.RESOURCES:,} created"
        terminal.wait_for("the whole run", lambda frame: verdict in frame.rows[1] and "1 Tree" in frame.text)
    return into_file, through_pipe


def flooded(table: Table, tftui: str, directory: Path, repeat: int) -> None:
    with table.attempt("flood"):
        pairs = [_flood_times(tftui, directory) for _ in range(repeat)]
        into_file, through_pipe = map(median, zip(*pairs, strict=True))
        row = f"A writer of {size(_FLOOD_BYTES)}, a record a write"
        table.put(row, "By file", f"{seconds(into_file)}, with no reader")
        table.put(row, "By pipe", f"{seconds(through_pipe)} ({through_pipe / into_file:.1f}×)")


def main() -> int:
    chosen = options.new_parser("live", __doc__, PARTS).parse_args()
    table = Table("Measured", *_WAYS)
    with tempfile.TemporaryDirectory(prefix="tftui-bench-") as temporary:
        directory = Path(temporary)
        if "latency" in chosen.only:
            latency(table, chosen.tftui, directory, chosen.repeat)
        if "rest" in chosen.only:
            rest(table, chosen.tftui, directory)
        if "flood" in chosen.only:
            flooded(table, chosen.tftui, directory, chosen.repeat)
    table.print()
    table.print_notes(f"CPU is that of all tftui's processes over {_WATCH:.0f} s.")
    return int(bool(table.failures))


if __name__ == "__main__":
    sys.exit(main())
