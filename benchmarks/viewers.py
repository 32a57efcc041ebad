"""How to start each program, and how to read its screen."""

import json
import re
from pathlib import Path

from benchmarks import Failed, processes
from benchmarks.terminal import DOWN, ENTER, HOME, Frame, Terminal


class Viewer:
    name: str
    prompt: str  # on screen once `/` has been taken

    def __init__(self, program: str, home: Path) -> None:
        self.program = program
        self.environment = {"HOME": str(home), "XDG_CONFIG_HOME": str(home / ".config")}

    def open(self, log: Path) -> Terminal:
        return Terminal([self.program, str(log)], self.environment)

    def batch(self, log: Path) -> processes.Finished | None:
        """Read the log and exit, if the program can."""
        return None

    def is_loaded(self, frame: Frame, lines: int) -> bool:
        raise NotImplementedError

    def position(self, frame: Frame) -> list[str]:
        """The part of the screen that a move must change."""
        raise NotImplementedError

    def go_to_top(self, terminal: Terminal) -> None:
        press_in_turn(terminal, HOME)

    def start_search(self, terminal: Terminal, text: str) -> float:
        """From the top of the log. Gives the time at which the search could begin."""
        press_in_turn(terminal, HOME, "/")
        return terminal.send(text + ENTER)


class Tftui(Viewer):
    name, prompt = "tftui", "Enter accepts"

    def batch(self, log: Path) -> processes.Finished:
        return processes.run([self.program, "report", str(log)], self.environment)

    def is_loaded(self, frame: Frame, lines: int) -> bool:
        return bool(re.match(r" (?!LOADING|WAITING)[A-Z]+ ", frame.rows[0]))

    def position(self, frame: Frame) -> list[str]:
        return frame.text.partition("3 Inspector")[2].split("\n")[1:-1]

    def go_to_top(self, terminal: Terminal) -> None:
        if "Stopped reading" in terminal.frame.rows[1]:
            raise terminal.failure(terminal.frame.rows[1].strip())
        press_in_turn(terminal, "1", HOME)
        title = next(y for y, row in enumerate(terminal.frame.rows) if "1 Tree" in row)
        if not terminal.frame.rows[title + 2].partition("│")[0].strip():
            press_in_turn(terminal, ENTER)  # a single row leaves the cursor nowhere to go

    def start_search(self, terminal: Terminal, text: str) -> float:
        press_in_turn(terminal, "4")
        return super().start_search(terminal, text)


class Toolong(Viewer):
    name, prompt = "toolong", "Case sensitive"

    def is_loaded(self, frame: Frame, lines: int) -> bool:
        return "TAIL" in frame.rows[-1]

    def position(self, frame: Frame) -> list[str]:
        return [row[:-4] for row in frame.rows[:-3]]  # without the scroll bars

    def start_search(self, terminal: Terminal, text: str) -> float:
        press_in_turn(terminal, HOME, "/", text)
        return terminal.send(DOWN)


class Lnav(Viewer):
    name, prompt = "lnav", "Search for:"
    _FORMAT = "terraform_debug"

    def __init__(self, program: str, home: Path) -> None:
        super().__init__(program, home)
        record = r"^(?<timestamp>\d{4}-\d\d-\d\dT[\d:.]+(?:Z|[-+][\d:]+)) \[(?<level>[A-Z]+)\] +(?<body>.*)"
        levels = {"trace": "TRACE", "debug": "DEBUG", "info": "INFO", "warning": "WARN", "error": "ERROR"}
        formats = {
            "$schema": "https://lnav.org/schemas/format-v1.schema.json",
            self._FORMAT: {
                "regex": {"record": {"pattern": record}},
                "level": levels,
                "sample": [{"line": "2026-01-01T00:00:00.000Z [INFO]  Terraform version: 1.15.5"}],
            },
        }
        installed = home / ".lnav/formats/installed"
        installed.mkdir(parents=True)
        (installed / "terraform.json").write_text(json.dumps(formats))
        tuning = {"tuning": {"logfile": {"max-unrecognized-lines": 15}}}
        (home / ".lnav/config.json").write_text(json.dumps(tuning))
        self._sessions = home / ".lnav"
        self._recognised: set[Path] = set()

    def open(self, log: Path) -> Terminal:
        for session in self._sessions.glob("view-info-*"):  # or it would restore the last place and search
            session.unlink()
        return super().open(log)

    def batch(self, log: Path) -> processes.Finished:
        if log not in self._recognised:
            query = [self.program, "-n", "-c", ";SELECT format FROM lnav_file", str(log)]
            if self._FORMAT not in processes.run(query, self.environment).output:
                raise Failed("read the log as plain text, so it would index nothing")
            self._recognised.add(log)
        return processes.run([self.program, "-nq", str(log)], self.environment)

    def is_loaded(self, frame: Frame, lines: int) -> bool:
        line = re.match(r" L([\d,]+) +100%", frame.rows[-2])
        return line is not None and int(line[1].replace(",", "")) >= lines - len(frame.rows)

    def position(self, frame: Frame) -> list[str]:
        return frame.rows[-2].split()[:1]


def press_in_turn(terminal: Terminal, *keys: str) -> None:
    """Untimed."""
    for key in keys:
        terminal.send(key)
        terminal.settle()
