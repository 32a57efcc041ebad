"""Time `tftui report --json` on generated logs at 1x and 10x, and on the other forms of the logs given."""

import json
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple

from benchmarks import Failed, options, processes, synthetic
from benchmarks.forms import FORMS
from benchmarks.synthetic import DIRECTIONS, Facts
from benchmarks.table import Table, seconds, size

_ENOUGH = 4.0  # seconds spent on one log, after which it is not run again
_GIVE_UP = 120


class Timed(NamedTuple):
    seconds: float
    memory: int
    facts: Facts


def _time_report(tftui: str, log: Path, repeat: int) -> Timed:
    """The quickest run, since other work on the machine only ever adds time."""
    runs: list[processes.Finished] = []
    while len(runs) < repeat and sum(run.seconds for run in runs) < _ENOUGH:
        runs.append(processes.run([tftui, "report", "--json", str(log)], timeout=_GIVE_UP))
    best = min(runs)
    return Timed(best.seconds, best.memory, synthetic.facts_of(json.loads(best.output)))


def _check(expected: Facts, found: Facts) -> None:
    wrong = [
        f"{found.get(fact, 0):,} {fact} instead of {count:,}"
        for fact, count in expected.items()
        if found.get(fact, 0) != count
    ]
    if wrong:
        raise Failed(f"the report has {'; '.join(wrong)}")


def _time_generated(tftui: str, log: Path, generated: tuple[str, Facts], repeat: int) -> Timed:
    text, expected = generated
    log.write_text(text)
    timed = _time_report(tftui, log, repeat)
    _check({**expected, "lines": text.count("\n")}, timed.facts)
    return timed


def growth(tftui: str, directions: list[str], repeat: int, directory: Path) -> Table:
    table = Table("Direction", "1x", "10x", "Ratio", "Without start-up", "Log at 10x", "Memory at 10x")
    start_up = None
    with table.attempt("start-up"):
        start_up = _time_generated(tftui, directory / "start-up.log", synthetic.runs(1), repeat).seconds
    for direction in directions:
        title, generate, count = DIRECTIONS[direction]
        row, log = f"{title}: {count:,} and {10 * count:,}", directory / f"{direction}.log"
        with table.attempt(direction):
            once = _time_generated(tftui, log, generate(count), repeat)
            table.put(row, "1x", seconds(once.seconds))
            tenfold = _time_generated(tftui, log, generate(10 * count), repeat)
            table.put(row, "10x", seconds(tenfold.seconds))
            table.put(row, "Ratio", f"{tenfold.seconds / once.seconds:.1f}×")
            if start_up and once.seconds > 1.2 * start_up:
                net = (tenfold.seconds - start_up) / (once.seconds - start_up)
                table.put(row, "Without start-up", f"{net:.1f}×")
            table.put(row, "Log at 10x", size(log.stat().st_size))
            table.put(row, "Memory at 10x", size(tenfold.memory))
    return table


def other_forms(tftui: str, logs: list[Path], repeat: int, directory: Path) -> Table:
    table = Table("Log", "Plain", *FORMS)
    for log in logs:
        with table.attempt(log.name):
            plain = _time_report(tftui, log, repeat)
            table.put(log.stem, "Plain", seconds(plain.seconds))
            expected = {fact: count for fact, count in plain.facts.items() if fact != "lines"}
            for form, convert in FORMS.items():
                with table.attempt(f"{log.name}, {form}"):
                    convert(log, directory / "form.log")
                    timed = _time_report(tftui, directory / "form.log", repeat)
                    _check(expected, timed.facts)
                    ratio = timed.seconds / plain.seconds
                    table.put(log.stem, form, f"{seconds(timed.seconds)} ({ratio:.1f}×)")
    return table


def main() -> int:
    parser = options.new_parser("scaling", __doc__, (*DIRECTIONS, "forms"))
    parser.add_argument("logs", metavar="LOG", nargs="*", type=options.log_file, help="plain text")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="leave the 10x logs there, for a profiler")
    chosen = parser.parse_args()
    if chosen.only == ["forms"] and not chosen.logs:
        parser.error("forms needs a LOG")
    directions = [part for part in chosen.only if part in DIRECTIONS]
    logs = chosen.logs if "forms" in chosen.only else []
    if chosen.keep:
        chosen.keep.mkdir(parents=True, exist_ok=True)

    with tempfile.TemporaryDirectory(prefix="tftui-bench-") as temporary:
        grown = growth(chosen.tftui, directions, chosen.repeat, chosen.keep or Path(temporary))
        forms = other_forms(chosen.tftui, logs, chosen.repeat, Path(temporary))
    grown.print()
    forms.print()
    grown.failures += forms.failures
    grown.print_notes(
        "A time is given only if the report held what was generated, or what the plain log's report held.",
        "Start-up is the time for a log of five resources. Without it, growth in step with the input is 10×.",
    )
    return int(bool(grown.failures))


if __name__ == "__main__":
    sys.exit(main())
