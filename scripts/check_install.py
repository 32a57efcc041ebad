"""Checks an installed tftui on logs/crash.log: it prints the report, and opens the explorer on a terminal.

usage: check_install.py TFTUI LOG
"""

import fcntl
import os
import pty
import select
import struct
import subprocess
import sys
import termios

PATIENCE = 60


def check_explorer(tftui: str, log: str) -> None:
    ours, theirs = pty.openpty()
    fcntl.ioctl(theirs, termios.TIOCSWINSZ, struct.pack("4H", 24, 80, 0, 0))
    environment = {**os.environ, "TERM": "xterm-256color"}
    with subprocess.Popen(
        [tftui, log], stdin=theirs, stdout=theirs, stderr=theirs, env=environment
    ) as explorer:
        screen = b""
        while not all(word in screen for word in (b"CRASHED", b"Inspector", b"CreateID")):
            if not select.select([ours], [], [], PATIENCE)[0]:
                explorer.kill()
                sys.exit(f"the explorer did not open: {screen[-2000:]!r}")
            screen += os.read(ours, 65536)
        os.write(ours, b"q")
        while explorer.poll() is None:
            if select.select([ours], [], [], 0.1)[0]:
                os.read(ours, 65536)
    if explorer.returncode:
        sys.exit(f"the explorer exited with {explorer.returncode}")


def main(tftui: str, log: str) -> None:
    report = subprocess.run([tftui, "report", log], capture_output=True, text=True, check=True).stdout
    if not report.startswith("CRASHED"):
        sys.exit(f"unexpected report: {report}")
    check_explorer(tftui, log)
    print(f"{tftui}: the report and the explorer work")


if __name__ == "__main__":
    main(*sys.argv[1:])
