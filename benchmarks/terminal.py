"""A program on an 80x24 pseudo-terminal.

Recording and looking are separate. `record_*` only read bytes and stamp them, so they add no latency.
`replay` later runs those bytes through a terminal emulator, and tells what was on screen at each stamp.
"""

import contextlib
import os
import re
import select
import signal
import subprocess
import termios
import time
from collections.abc import Callable, Mapping, Sequence
from typing import NamedTuple, Self

import pyte

from benchmarks import Failed

COLUMNS, ROWS = 80, 24
ENTER, BACKSPACE, UP, DOWN, HOME = "\r", "\x7f", "\x1b[A", "\x1b[B", "\x1b[H"

_FRAME_GAP = 0.002  # the kernel hands one write over in pieces, which come closer together than this
_ANSWERS = {b"\x1b[6n": b"\x1b[1;1R", b"\x1b[c": b"\x1b[?62;22c"}  # lnav waits for these
_QUERY = re.compile(b"|".join(map(re.escape, _ANSWERS)))
# pyte would print these as text, or fail on them. None of them draws.
_UNKNOWN = re.compile(rb"\x1b[P_].*?\x1b\\|\x1b\[[<=>][\d;]*[a-z]|\x1b\[\?[\d;]*(?:\$p|[umnS])", re.DOTALL)
_SCROLL = re.compile(rb"\x1b\[(\d*)([ST])")


class Chunk(NamedTuple):
    time: float
    data: bytes


class Frame(NamedTuple):
    time: float  # when its last byte came
    rows: list[str]
    changed: bool  # in text or in style

    @property
    def text(self) -> str:
        return "\n".join(self.rows)


class Terminal:
    def __init__(
        self, command: Sequence[str], environment: Mapping[str, str] | None = None, stdin: int | None = None
    ) -> None:
        self._master, slave = os.openpty()
        termios.tcsetwinsize(slave, (ROWS, COLUMNS))
        inherited = {
            name: value
            for name, value in os.environ.items()
            if name not in ("COLORTERM", "NO_COLOR", "COLUMNS", "LINES", "TMUX", "TERM_PROGRAM")
        }
        self.received = 0
        self.frame = Frame(0.0, [""] * ROWS, False)  # the last one replayed
        self._unseen: list[Chunk] = []
        self._screen = pyte.Screen(COLUMNS, ROWS)
        self._stream = pyte.ByteStream(self._screen)
        self._cells: list[list[pyte.screens.Char]] = [[] for _ in range(ROWS)]

        def attach() -> None:
            os.login_tty(slave)
            if stdin is not None:
                os.dup2(stdin, 0)

        self.started = time.monotonic()
        try:
            self.process = subprocess.Popen(
                command,
                env={**inherited, "TERM": "xterm-256color", "LC_ALL": "C.UTF-8", **(environment or {})},
                preexec_fn=attach,
            )
        finally:
            os.close(slave)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()
        os.close(self._master)

    @property
    def is_raw(self) -> bool:
        """Whether the program has asked for keys as they are typed."""
        return not termios.tcgetattr(self._master)[3] & termios.ICANON

    def send(self, keys: str) -> float:
        sent = time.monotonic()
        os.write(self._master, keys.encode())
        return sent

    # Recording

    def record(self, timeout: float) -> bytes:
        """One read, or nothing."""
        if not select.select([self._master], [], [], max(0.0, timeout))[0]:
            return b""
        try:
            data = os.read(self._master, 1 << 16)
        except OSError:
            data = b""
        if not data:
            self.replay()
            raise self.failure(f"exited with status {self.process.wait()}")
        self._unseen.append(Chunk(time.monotonic(), data))
        self.received += len(data)
        for query in _QUERY.findall(data):
            os.write(self._master, _ANSWERS[query])
        return data

    def record_for(self, seconds: float) -> None:
        end = time.monotonic() + seconds
        while (left := end - time.monotonic()) > 0:
            self.record(left)

    def record_until_quiet(self, quiet: float, at_most: float = 5.0) -> None:
        end = time.monotonic() + at_most
        while self.record(quiet) and time.monotonic() < end:
            pass

    def record_until_sent(self, text: str, timeout: float) -> bool:
        """Until the program has sent the text, and the rest of that frame."""
        wanted, seen, end = text.encode(), b"", time.monotonic() + timeout
        while wanted not in seen:
            if (left := end - time.monotonic()) <= 0:
                return False
            seen = seen[-len(wanted) :] + self.record(left)
        self.record_until_quiet(5 * _FRAME_GAP, at_most=0.2)
        return True

    # Looking

    def replay(self) -> list[Frame]:
        """The frames recorded since the last call."""
        chunks, self._unseen = self._unseen, []
        frames, start = [], 0
        for end, chunk in enumerate(chunks, 1):
            if end == len(chunks) or chunks[end].time - chunk.time > _FRAME_GAP:
                frames.append(self._draw(chunk.time, b"".join(data for _, data in chunks[start:end])))
                start = end
        return frames

    def _draw(self, when: float, data: bytes) -> Frame:
        self._stream.feed(_SCROLL.sub(_as_line_edits, _UNKNOWN.sub(b"", data)))
        rows, changed = self.frame.rows[:], False
        for y in self._screen.dirty & set(range(ROWS)):
            cells = [self._screen.buffer[y][x] for x in range(COLUMNS)]
            changed |= cells != self._cells[y]
            self._cells[y], rows[y] = cells, "".join(cell.data for cell in cells)
        self._screen.dirty.clear()
        self.frame = Frame(when, rows, changed)
        return self.frame

    def wait_for(self, what: str, shows: Callable[[Frame], bool], timeout: float = 120.0) -> Frame:
        """The first frame that shows it. For waits of seconds: it looks whenever the output pauses."""
        end = time.monotonic() + timeout
        if shows(self.frame):
            return self.frame
        while time.monotonic() < end:
            self.record_until_quiet(0.15, at_most=2.0)
            if found := next(filter(shows, self.replay()), None):
                return found
        raise self.failure(f"did not show {what} within {timeout:.0f} s")

    def settle(self, quiet: float = 0.3) -> None:
        self.record_until_quiet(quiet)
        self.replay()

    def failure(self, what: str) -> Failed:
        screen = "\n".join(row.rstrip() for row in self.frame.rows).strip("\n")
        return Failed(f"{what}\n{screen}")


def _as_line_edits(scroll: re.Match[bytes]) -> bytes:
    """pyte cannot scroll by a count, but it can delete or insert lines at the top."""
    return b"\x1b7\x1b[H\x1b[%s%s\x1b8" % (scroll[1], b"M" if scroll[2] == b"S" else b"L")
