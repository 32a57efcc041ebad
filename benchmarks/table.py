"""Figures, and the Markdown table that holds them."""

import math
import os
import platform
import sys
from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from benchmarks import Failed


def seconds(value: float) -> str:
    return f"{value:.2f} s"


def milliseconds(value: float) -> str:
    return f"{value * 1000:.{1 if value < 0.01 else 0}f} ms"


def size(count: float) -> str:
    if count < 1000:
        return f"{count:.0f} B"
    return f"{count / 1e3:.1f} kB" if count < 1e6 else f"{count / 1e6:,.0f} MB"


def percentile(values: Sequence[float], percent: int) -> float:
    """By nearest rank, so it is a value that was measured."""
    return sorted(values)[math.ceil(len(values) * percent / 100) - 1]


class Table:
    def __init__(self, corner: str, *columns: str) -> None:
        self._corner, self._columns = corner, columns
        self._rows: dict[str, dict[str, str]] = {}
        self._load = os.getloadavg()[0]
        self.failures: list[str] = []

    def put(self, row: str, column: str, cell: str) -> None:
        self._rows.setdefault(row, {})[column] = cell

    @contextmanager
    def attempt(self, what: str) -> Iterator[None]:
        """One failure does not cost the other figures. It is listed under the table."""
        print(f"{what} ...", file=sys.stderr)
        try:
            yield
        except Failed as failure:
            print(f"{what}: {failure}", file=sys.stderr)
            self.failures.append(f"{what}: {str(failure).splitlines()[0]}")

    def print(self) -> None:
        if not self._rows:
            return
        print(f"| {self._corner} | {' | '.join(self._columns)} |")
        print("|---" * (len(self._columns) + 1) + "|")
        for row, cells in self._rows.items():
            print(f"| {row} | {' | '.join(cells.get(column, '-') for column in self._columns)} |")
        print()

    def print_notes(self, *notes: str) -> None:
        machine = (
            f"{platform.system()} {platform.machine()}, {len(os.sched_getaffinity(0))} cores, "
            f"Python {platform.python_version()}, load {self._load:.1f} at the start."
        )
        for note in (*notes, machine, *(f"FAILED: {failure}" for failure in self.failures)):
            print(f"- {note}")
