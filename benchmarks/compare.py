"""Run tftui, lnav and toolong side by side on an 80x24 pseudo-terminal, and print a Markdown table."""

import shutil
import sys
import tempfile
from collections import defaultdict
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from functools import cache
from pathlib import Path
from statistics import median

from benchmarks import keys, options
from benchmarks.processes import Finished, PeakMemory, memory
from benchmarks.table import Table, milliseconds, percentile, seconds, size
from benchmarks.terminal import ENTER, Terminal
from benchmarks.viewers import Lnav, Tftui, Toolong, Viewer, press_in_turn

PARTS = ("report", "start", "moves", "loading", "mix", "search", "small")
_MOVES = 21


@cache
def _lines(log: Path) -> int:
    """Reading it also puts the log in the disk cache, for whichever program comes first."""
    with log.open("rb") as file:
        return sum(block.count(b"\n") for block in iter(lambda: file.read(1 << 20), b""))


@contextmanager
def _loaded(viewer: Viewer, log: Path) -> Iterator[tuple[Terminal, float, PeakMemory]]:
    """The program at rest on the whole log, the seconds that it took to read it, and its memory."""
    lines = _lines(log)
    with viewer.open(log) as terminal:
        peak = PeakMemory(terminal.process.pid)
        with peak.watching():
            frame = terminal.wait_for("the whole log", lambda frame: viewer.is_loaded(frame, lines), 300)
            terminal.settle()
            viewer.go_to_top(terminal)
        yield terminal, frame.time - terminal.started, peak


def _tail(presses: Sequence[keys.Press]) -> str:
    worst = max(presses, key=lambda press: press.seconds)
    typical = percentile([press.seconds for press in presses], 95)
    return f"{milliseconds(typical)} / {milliseconds(worst.seconds)} ({worst.key}; {len(presses)} keys)"


class Comparison:
    """Each public method measures one part, and puts its rows in the table."""

    def __init__(self, tftui: Tftui, peers: Sequence[Viewer], logs: Sequence[Path], repeat: int) -> None:
        self.table = Table("Measured", "tftui", "lnav", "toolong")
        self.notes: list[str] = []
        self._tftui, self._viewers = tftui, [tftui, *peers]
        self._logs, self._repeat = logs, repeat
        self._largest = max(logs, key=lambda log: log.stat().st_size)

    def _batches(self, log: Path, repeat: int) -> dict[str, list[Finished]]:
        """In turns, so that a busy moment on the machine falls on all alike."""
        _lines(log)
        runs = defaultdict(list)
        for viewer in self._viewers * repeat:
            with self.table.attempt(f"{viewer.name} reads {log.name}"):
                if finished := viewer.batch(log):
                    runs[viewer.name].append(finished)
        return runs

    def report(self) -> None:
        times = defaultdict(list)
        for log in self._logs:
            for name, runs in self._batches(log, self._repeat).items():
                times[name].append(median(run.seconds for run in runs))
                self.table.put(f"`tftui report` or `lnav -nq`: {log.stem}", name, seconds(times[name][-1]))
        sums = {name: sum(each) for name, each in times.items() if len(each) == len(self._logs)}
        for name, total in sums.items():
            ratio = f" ({total / sums['lnav']:.1f}× lnav)" if name != "lnav" and "lnav" in sums else ""
            self.table.put("`tftui report` or `lnav -nq`: summed", name, seconds(total) + ratio)

    def start(self) -> None:
        for log in self._logs:
            _lines(log)
            times = defaultdict(list)
            for viewer in self._viewers * self._repeat:
                with self.table.attempt(f"{viewer.name} opens {log.name}"), viewer.open(log) as terminal:
                    times[viewer.name].append(keys.first_screen(viewer, terminal))
            for name, each in times.items():
                self.table.put(f"First screen that takes keys: {log.stem}", name, seconds(median(each)))

    def moves(self) -> None:
        cells: dict[str, list[tuple[Path, str, str]]] = defaultdict(list)
        for log in self._logs:
            for viewer in self._viewers:
                with self.table.attempt(f"{viewer.name} moves through {log.name}"):
                    for row, cell in self._moves(viewer, log).items():
                        cells[row].append((log, viewer.name, cell))
        for row, each in cells.items():
            for log, name, cell in each:
                self.table.put(f"{row}: {log.stem}", name, cell)
        self.notes.append(
            "A move counts in tftui once the inspector has changed. toolong's arrows scroll the page; after "
            "Enter they move a pointer, which is cheaper, so both are given. Memory leaves out mapped files."
        )

    def _moves(self, viewer: Viewer, log: Path) -> dict[str, str]:
        with _loaded(viewer, log) as (terminal, took, peak):
            ways = {"": keys.moves(viewer, terminal, _MOVES)}
            if isinstance(viewer, Toolong):
                press_in_turn(terminal, ENTER)
                ways["pointer: "] = keys.moves(viewer, terminal, _MOVES)
            peak.sample()
            at_rest = memory(terminal.process.pid)
        times, sizes = [], []
        for way, presses in ways.items():
            sent = [press.sent for press in presses]
            times.append(way + milliseconds(median(press.seconds for press in presses)))
            sizes.append(f"{way}{size(median(sent))} / {size(max(sent))}")
        return {
            "Whole log read, on screen": seconds(took),
            "Key to paint once loaded, median": "; ".join(times),
            "Bytes for one move, median / worst": "; ".join(sizes),
            "Memory of all processes, peak / after the moves": f"{size(peak.bytes)} / {size(at_rest)}",
        }

    def loading(self) -> None:
        for log in self._logs:
            with self.table.attempt(f"tftui takes keys while it loads {log.name}"):
                presses = []
                for _ in range(self._repeat):
                    with self._tftui.open(log) as terminal:
                        presses += keys.while_loading(terminal)
                cell = _tail(presses) if presses else "loaded before the first key"
                self.table.put(f"Key to paint while loading, 95% / worst: {log.stem}", "tftui", cell)

    def mix(self) -> None:
        for log in self._logs:
            with (
                self.table.attempt(f"tftui takes any key on {log.name}"),
                _loaded(self._tftui, log) as (terminal, _, peak),
            ):
                presses, idle = keys.mix(terminal)
                peak.sample()
                self.table.put(f"Any key, 95% / worst: {log.stem}", "tftui", _tail(presses))
                if log == self._largest:
                    self.table.put(f"Peak memory after those keys: {log.stem}", "tftui", size(peak.bytes))
                slowest = sorted(presses, key=lambda press: -press.seconds)[:5]
                self.notes.append(
                    f"Slowest keys on {log.stem}: "
                    + ", ".join(f"{press.key} {milliseconds(press.seconds)}" for press in slowest)
                    + (f". Left out, as they changed nothing: {', '.join(idle)}." if idle else ".")
                )

    def search(self) -> None:
        log = self._largest
        for viewer in self._viewers:
            with self.table.attempt(f"{viewer.name} searches {log.name}"):
                needle = keys.far_needle(log)
                with _loaded(viewer, log) as (terminal, _, _):
                    took = keys.search(viewer, terminal, needle)
                self.table.put(f"Text search, top to end: {log.stem}", viewer.name, seconds(took))

    def small(self) -> None:
        for name, runs in self._batches(options.EXAMPLES / "crash.log", self._repeat).items():
            took = median(run.seconds for run in runs)
            self.table.put("`tftui report` or `lnav -nq`: logs/crash.log", name, seconds(took))

    def tenfold(self, directory: Path) -> None:
        log, large = self._largest, directory / f"{self._largest.stem}-tenfold.log"
        with large.open("wb") as out:
            for _ in range(10):
                with log.open("rb") as file:
                    shutil.copyfileobj(file, out)
        row = f"{log.stem} ten times over ({size(large.stat().st_size)})"

        def cell(once: float, tenfold: float, peak: int) -> str:
            return f"{seconds(tenfold)} ({tenfold / once:.1f}×), {size(peak)}"

        usual = self._batches(log, self._repeat)
        for name, (run,) in self._batches(large, 1).items():
            if usual[name]:
                once = median(run.seconds for run in usual[name])
                self.table.put(f"{row}: report", name, cell(once, run.seconds, run.memory))
        for viewer in self._viewers:
            with self.table.attempt(f"{viewer.name} opens {large.name}"):
                with _loaded(viewer, log) as (_, once, _):
                    pass
                with _loaded(viewer, large) as (_, took, peak):
                    self.table.put(f"{row}: on screen", viewer.name, cell(once, took, peak.bytes))


def main() -> int:
    parser = options.new_parser("compare", __doc__, PARTS)
    parser.add_argument("logs", metavar="LOG", nargs="+", type=options.log_file, help="plain text")
    parser.add_argument("--lnav", default="lnav", metavar="PATH", help="default: lnav on PATH")
    parser.add_argument("--toolong", default="tl", metavar="PATH", help="default: tl on PATH")
    parser.add_argument("--tenfold", action="store_true", help="also the largest log ten times over")
    chosen = parser.parse_args()

    with tempfile.TemporaryDirectory(prefix="tftui-bench-") as temporary:
        home = Path(temporary)
        peers: list[Viewer] = []
        missing = []
        for kind, program in ((Lnav, chosen.lnav), (Toolong, chosen.toolong)):
            if found := shutil.which(program):
                peers.append(kind(found, home))
            else:
                missing.append(f"{kind.name} is missing: `{program}` was not found (see --{kind.name}).")
        comparison = Comparison(Tftui(chosen.tftui, home), peers, chosen.logs, chosen.repeat)
        for part in chosen.only:
            getattr(comparison, part)()
        if chosen.tenfold:
            comparison.tenfold(home)

    logs = ", ".join(f"{log.stem} {size(log.stat().st_size)}" for log in chosen.logs)
    comparison.table.print()
    comparison.table.print_notes(*missing, *comparison.notes, f"Logs: {logs}. A dash is not measured.")
    return int(bool(comparison.table.failures))


if __name__ == "__main__":
    sys.exit(main())
