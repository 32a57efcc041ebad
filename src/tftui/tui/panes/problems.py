"""The findings, most important first."""

from collections.abc import Hashable

from tftui.analysis.finding import Finding
from tftui.analysis.timing import short_provider
from tftui.analysis.verdict import headline
from tftui.text import counted, gist, one_line
from tftui.tui.line import Line, shorten, text_line, wrap
from tftui.tui.pages.overview import notes
from tftui.tui.pages.page import Page
from tftui.tui.palette import severity
from tftui.tui.panes.pane import ListPane, Row


def key_of(finding: Finding) -> Hashable:
    """The same for the same finding in a later diagnosis."""
    return (
        finding.kind,
        finding.line,
        finding.message if finding.kind == "inconsistent" else finding.message[:12],
    )


class Problems(ListPane):
    heading = "5 Problems"
    _kind_width = 0

    def basis(self) -> Hashable:
        return self.session.diagnosis, self.text_width

    def build(self) -> list[Row]:
        self._kind_width = max((len(f.kind) for f in self.session.diagnosis.findings), default=0)
        rows = [Row(finding, key_of(finding), finding.line) for finding in self.session.diagnosis.findings]
        said = ([] if rows else ["No problems found in this run."]) + notes(
            Page(self.session, self.text_width)
        )
        return rows + [
            Row(text_line(part, "dim"), selectable=False)
            for note in said
            for part in wrap(note, self.text_width)
        ]

    def sync(self) -> None:
        super().sync()
        if isinstance(topic := self.session.selection.topic, Finding):
            self.go_to(key_of(topic))

    def draw(self, row: Row) -> Line:
        finding = row.item
        if not isinstance(finding, Finding):
            return super().draw(row)
        text = (
            headline(finding) if finding.kind in ("crash", "cycle") else one_line(gist(finding.message), 400)
        )
        where = counted(len(finding.addresses), "instance") if finding.addresses[1:] else ""
        if finding.kind in ("cycle", "stuck"):
            where = ""
        elif finding.addresses and (not where or finding.kind == "crash"):
            where = shorten(
                short_provider(finding.addresses[0]),
                max(self.text_width // 3, self.text_width - len(text) - 18),
            )
        kind = f"{finding.kind:<{self._kind_width}} "
        return Line(
            [severity(finding), (kind, "dim")], after=[(text, "")], right=[(where, "dim")] if where else []
        )

    def captions(self) -> tuple[str, str]:
        count = len(self.session.diagnosis.findings)
        return counted(count, "finding") if count else "", self.position()

    def chosen(self, row: Row) -> None:
        self.session.select_finding(row.item)

    def do_open(self) -> None:
        if self.row and isinstance(finding := self.row.item, Finding):
            if finding.addresses and finding.kind != "cycle":
                self.explorer.actions.inspect(finding.addresses[0], "")
            else:
                self.explorer.focus_on("inspector")
