"""The start of a record: a timestamp and a level, in each version's spelling."""

import re
from datetime import date

from tftui import limits

LEVELS = ("TRACE", "DEBUG", "INFO", "WARN", "ERROR")

STAMP = (
    r"20\d\d(?:/\d\d/\d\d \d\d:\d\d:\d\d(?:\.\d{6})?"
    r"|-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(?:Z|[-+]\d\d:?\d\d))"
)
LEVEL = r"\[(TRACE|DEBUG|INFO|WARN|ERROR|ERR) ?\]"
RECORD = re.compile(rf"({STAMP}) {LEVEL} *", re.ASCII)
STAMPED = re.compile(rf"{STAMP}(?= )", re.ASCII)  # up to 0.14 the level can be missing

# Colours, window titles, and the times that Buildkite hides in each line.
ANSI = re.compile(r"\x1b(?:\[[0-?]*+[ -/]*+[@-~]|[\]_][^\x07\x1b\n]{0,2000}+(?:\x07|\x1b\\)|\([AB])")


def check_line_length(number: int, length: int) -> None:
    if length > limits.LINE_BYTES:
        raise limits.LimitExceeded(f"line {number:,} is longer than {limits.LINE_BYTES >> 20} MiB")


class Clock:
    """Turns stamps into seconds on the writer's wall clock.

    Old cores log local time with no zone, so zones are ignored, except that a change of zone (daylight
    saving) does not move the clock.
    """

    def __init__(self) -> None:
        self._minute = ""
        self._zone = ""
        self._base = 0.0
        self._first_offset: int | None = None

    def seconds(self, stamp: str) -> float:
        zone = stamp[23:] if stamp[10] == "T" else self._zone
        try:
            if stamp[:16] != self._minute or zone != self._zone:
                self._set_minute(stamp, zone)
            return self._base + float(stamp[17:23])
        except ValueError:
            return 0.0

    def _set_minute(self, stamp: str, zone: str) -> None:
        day = date(int(stamp[:4]), int(stamp[5:7]), int(stamp[8:10])).toordinal()
        minutes = (day - date(1970, 1, 1).toordinal()) * 1440 + int(stamp[11:13]) * 60 + int(stamp[14:16])
        if len(zone) > 1:
            offset = int(zone[:3]) * 60 + int(zone[0] + zone[-2:])
            if self._first_offset is None:
                self._first_offset = offset
            minutes -= offset - self._first_offset
        self._minute, self._zone, self._base = stamp[:16], zone, minutes * 60.0
