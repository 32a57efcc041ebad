"""Write a recorded log again at its own pace, as if the run were happening now.

    python scripts/replay.py logs/failure.log | tftui
    python scripts/replay.py logs/slow.log --output /tmp/run.log &  tftui -f /tmp/run.log

Each record is stamped with the time at which it is written, so clocks and durations agree at any speed.
"""

import argparse
import re
import signal
import sys
import time
from collections.abc import Iterable, Iterator
from datetime import UTC, datetime
from pathlib import Path
from typing import BinaryIO

STAMP = re.compile(rb"\d{4}-\d\d-\d\dT\d\d:\d\d:\d\d\.\d{3}(?:Z|[-+]\d{4})")


def records(lines: Iterable[bytes]) -> Iterator[bytes]:
    """Each stamped line together with the lines below it, since Terraform writes those in one piece."""
    record: list[bytes] = []
    for line in lines:
        if record and STAMP.match(line):
            yield b"".join(record)
            record = []
        record.append(line)
    yield b"".join(record)


def replay(log: BinaryIO, output: BinaryIO, speed: float) -> None:
    began, first = time.time(), None
    for record in records(log):
        if stamp := STAMP.match(record):
            recorded = datetime.fromisoformat(stamp[0].decode()).timestamp()
            first = recorded if first is None else first
            due = began + (recorded - first) / speed
            time.sleep(max(0.0, due - time.time()))
            now = datetime.fromtimestamp(due, UTC).isoformat(timespec="milliseconds")
            record = now.replace("+00:00", "Z").encode() + record[stamp.end() :]
        output.write(record)
        output.flush()


def positive(text: str) -> float:
    if not float(text) > 0:
        raise argparse.ArgumentTypeError("must be above 0")
    return float(text)


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument(
        "log", type=Path, help="a text log from Terraform 0.15 or later, such as one in logs/"
    )
    parser.add_argument("--speed", type=positive, default=1.0, help="2 is twice as fast (default: 1)")
    parser.add_argument(
        "--output", type=Path, help="append to this file, as TF_LOG_PATH does (default: stdout)"
    )
    options = parser.parse_args()
    for number in (signal.SIGINT, signal.SIGPIPE):
        signal.signal(number, signal.SIG_DFL)
    try:
        with options.log.open("rb") as log:
            if options.output is None:
                return replay(log, sys.stdout.buffer, options.speed)
            with options.output.open("ab") as output:
                replay(log, output, options.speed)
    except OSError as error:
        sys.exit(f"{parser.prog}: {error}")


if __name__ == "__main__":
    main()
