"""Drives source, parser and model: the one loop behind both the explorer and the commands."""

from collections.abc import Callable

from tftui import limits
from tftui.model.log import Log
from tftui.parse.parser import Parser
from tftui.source.lines import LineStore
from tftui.source.stream import Source

_NO_LOG = "this is not a Terraform or OpenTofu log (record one with TF_LOG=TRACE TF_LOG_PATH=run.log)"


class Ingest:
    def __init__(self, source: Source) -> None:
        self.source = source
        self.parser = Parser()
        self.log = Log()
        self.lines = LineStore(source)
        self._as_if_ended = self.parser

    def step(self) -> bool:
        """Read one block. False if there was nothing to read."""
        return self.take(self.source.read())

    def take(self, data: bytes) -> bool:
        """Take in what the source has just given."""
        if data:
            self.log.apply(self.parser.feed(data))
            self.lines.extend(data, self.parser.lines)
            self._as_if_ended = self.parser
            if (
                self.source.length - len(data) > limits.PREAMBLE_BYTES
                and self.parser.lines
                and not self.is_log
            ):
                raise limits.LimitExceeded(f"no Terraform log in the first {limits.PREAMBLE_BYTES >> 20} MiB")
            if self.parser.lines > limits.PREAMBLE_LINES and not self.is_log:
                raise limits.LimitExceeded(f"no Terraform log in the first {limits.PREAMBLE_LINES:,} lines")
        return bool(data)

    def follow(self) -> None:
        """Move on to the file that has taken the place of the one being read, if any."""
        files = self.source.files_opened
        ending = self.source.follow()
        if self.source.files_opened != files:
            self.log.apply(self.parser.feed(ending))
            self.lines.start_file(self.parser.lines)

    def preview(self) -> None:
        """Take in the unfinished last record, knowing that more may come."""
        self._as_if_ended, events = self.parser.preview()
        self.log.apply(events)

    def finish(self) -> None:
        self.log.apply(self.parser.end())
        self._as_if_ended = self.parser

    def read_all(self, on_progress: Callable[[], None] = lambda: None) -> "Ingest":
        """Read to the end, and refuse what is no log."""
        while self.step():
            on_progress()
        self.finish()
        self.require_log()
        return self

    @property
    def is_log(self) -> bool:
        parser = self._as_if_ended
        runs = self.log.runs
        if any(
            run.has_banner or run.graphs or run.console or run.changes or run.inconsistencies for run in runs
        ):
            return True
        if any(run.product or any(d.location or d.vertex for d in run.diagnostics.values()) for run in runs):
            return True
        told = any(run.stages or run.diagnostics or run.panics for run in runs)
        return parser.names_terraform and (parser.has_records or told)

    def require_log(self) -> None:
        if not self.is_log:
            raise limits.BadInput(self.source.damage or (_NO_LOG if self.source.length else "it is empty"))

    @property
    def notes(self) -> list[str]:
        """What was odd about the input as a whole."""
        notes = []
        if damage := self.source.damage:
            notes.append(f"{damage.capitalize()}; all that could be unpacked was read.")
        if self._as_if_ended.cut:
            notes.append(f"The last line ({self.lines.count}) has no line end, so it may be cut.")
        return notes
