"""Write an apply to stdout as fast as possible, one record a write as Terraform does.

`python -m benchmarks.flood BYTES RESULT` leaves the seconds that it took in the file RESULT.
"""

import os
import sys
import time
from pathlib import Path

from benchmarks.synthetic import Script, independent

RESOURCES = 3_600


def _write(data: bytes) -> None:
    while data:
        data = data[os.write(1, data) :]


def main(total: int, result: Path) -> None:
    script, resources = Script(real_time=True), independent(RESOURCES)
    script.begin(resources)
    written = 0

    def flush() -> None:
        nonlocal written
        for record in script.take_records():
            _write(record.encode())
            written += len(record)

    started = time.monotonic()
    flush()
    for number, address in enumerate(resources, 1):
        script.start(address)
        flush()
        # Most of a real log is records like this one, which say nothing about the run.
        script.say(f"NodeAbstractResourceInstance.writeResourceInstanceState to workingState for {address}")
        filler = script.take().encode()
        while written < total * number // RESOURCES:
            _write(filler)
            written += len(filler)
        script.finish(address)
    script.end()
    flush()
    partial = result.with_suffix(".partial")
    partial.write_text(str(time.monotonic() - started))
    partial.rename(result)


if __name__ == "__main__":
    main(int(sys.argv[1]), Path(sys.argv[2]))
