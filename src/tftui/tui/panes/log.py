"""The log itself, readable at 80 columns."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Callable
from functools import lru_cache, partial
from typing import TYPE_CHECKING

from tftui.parse import display
from tftui.parse.envelope import LEVELS
from tftui.text import counted
from tftui.tui import palette
from tftui.tui.line import Line, Span, text_line, width_of
from tftui.tui.logview.filters import Scope, filter_finder, subject_of
from tftui.tui.logview.scans import Finder, Scan, pattern_finder, text_finder
from tftui.tui.logview.visible import Visible
from tftui.tui.pages.texts import raw_text, record_lines
from tftui.tui.panes.footer import Prompt
from tftui.tui.panes.pane import Pane

if TYPE_CHECKING:
    from tftui.tui.app import Explorer

_FOLDED = {"dump": "dump", "http": "HTTP", "waits": "wait"}
_PATTERN_MARK = re.compile(r"[.*+?|^$\\(\[{]")
_READ = 256 * 1024  # of a longer line, the reader shows the rest


class LogView(Pane):
    heading = "4 Log"

    def __init__(self, name: str, explorer: "Explorer") -> None:
        super().__init__(name, explorer)
        self._ingest = explorer.session.ingest
        self._visible = Visible(self._ingest)
        self._cursor = self._top = 1
        self._shift = 0
        self._at_end = False
        self._scope: Scope | None = None
        self._level = 0
        self._filter: Scan | None = None
        self._search: Scan | None = None
        self._query = ""
        self._seeking = False  # the cursor goes to the first match, once there is one
        self._shown = lru_cache(maxsize=512)(
            partial(display.shown, wrappers=self._ingest.parser.unwrapper.wrappers)
        )

    @property
    def is_busy(self) -> bool:
        return any(scan and scan.busy for scan in (self._filter, self._search))

    @property
    def is_searching(self) -> bool:
        return self._search is not None

    @property
    def is_filtered(self) -> bool:
        return self._filter is not None

    def go_to(self, line: int, *, reveal: bool = True) -> None:
        if reveal:
            self._visible.reveal(line)
        self._cursor, self._at_end = line, False
        self._top = 0  # placed at the next paint, when the pane's height is known

    def open_at(self, line: int | None) -> None:
        """At the live end, if there is no line."""
        self._unfilter()
        self.go_to(line or 1)
        self._at_end = line is None

    def sync(self) -> None:
        for scan in filter(None, (self._filter, self._search)):
            scan.catch_up()
        if self._search and self._seeking:
            if self._search.error:
                self.explorer.say(f"No such text, and {self._search.error}.")
            elif (
                bisect_left(self._search.lines, self._cursor) < len(self._search.lines)
                or not self._search.busy
            ):
                self._jump(1, self._cursor - 1)
            else:
                return
            self._seeking = False

    def visible_lines(self) -> tuple[list[Line], int | None]:
        visible, height = self._visible, self.rows_high
        cursor = visible.nearest(self._ingest.lines.count if self._at_end else self._cursor)
        if cursor is None:
            why = (
                "Filtering…"
                if self.is_busy
                else "No line passes the filter; o lifts it."
                if self._filter
                else "No lines yet."
            )
            return [text_line(why, "dim")], None
        rows = visible.rows_from(visible.nearest(self._top), height) if self._top else []
        if cursor not in rows or len(rows) < height or self._at_end:
            above = height - 1 if self._at_end else height // 3
            rows = visible.rows_from(visible.step(cursor, -above) if cursor not in rows else rows[0], height)
            rows = visible.rows_from(visible.step(rows[0], len(rows) - height), height)
        self._top = rows[0]
        if not (self._filter and self._filter.busy):
            self._cursor = cursor
        return [self._draw(line, len(str(rows[-1]))) for line in rows], rows.index(cursor)

    def _draw(self, line: int, digits: int) -> Line:
        shown = self._shown(self._ingest.lines.line(line)[:_READ])
        matched = self._search is not None and _holds(self._search, line)
        lead: list[Span] = [(f"{line:>{digits}} ", "bold yellow" if matched else "dim")]
        if shown.time:
            clock = shown.time if self.text_width > 110 else shown.time[:8]
            lead += (
                (f"{clock:<{12 if self.text_width > 110 else 8}} ", "dim"),
                (f"{shown.level[:1] or ' '} ", palette.LEVELS.get(shown.level, "")),
            )
        lead.append((f"{shown.source[:20]} " if shown.source else "", palette.ACCENT))
        alarming = shown.level in ("WARN", "ERROR")
        first, more, _ = shown.message.partition("\n")
        shift = self._shift or (self._shift_to_match(first + shown.fields, width_of(lead)) if matched else 0)
        fields = " ↵" * bool(more) + shown.fields[max(0, shift - len(first)) :]
        style = palette.LEVELS[shown.level].removeprefix("bold ") if alarming else ""
        after = [
            ("…" * bool(shift), "dim"),
            *self._marked(first[shift:], style),
            *self._marked(fields, "dim"),
        ]
        right: list[Span] = []
        if (fold := self._visible.fold_at(line)) and fold.first == line:
            hidden = counted(fold.last - fold.first, f"{_FOLDED[fold.kind]} line")
            closed = fold.first not in self._visible.opened
            right = [
                (
                    f"▸ +{hidden}" if closed else "▾",
                    palette.ACCENT,
                )
            ]
        return Line(lead, after=after, right=right)

    def _shift_to_match(self, text: str, indent: int) -> int:
        at = text.lower().find(self._query.lower())
        return at - 12 if at > 12 and indent + at + len(self._query) >= self.text_width else 0

    def _marked(self, text: str, style: str) -> list[Span]:
        text = text[: self.text_width]
        at = text.lower().find(self._query.lower()) if self._search else -1
        end = at + len(self._query)
        return (
            [(text, style)]
            if at < 0
            else [(text[:at], style), (text[at:end], "bold reverse yellow"), (text[end:], style)]
        )

    def captions(self) -> tuple[str, str]:
        count = self._ingest.lines.count
        parts = [self._scope.address] if self._scope else []
        parts += [f"{LEVELS[self._level]} and up"] if self._level else []
        note = f"line {min(self._cursor, count):,} of {count:,}"
        if self._filter:
            kept = len(self._filter.lines)
            note = f"{kept:,}{'…' * self._filter.busy} shown, {count - kept:,} hidden"
        if search := self._search:
            at = f"{bisect_right(search.lines, self._cursor):,} of " if _holds(search, self._cursor) else ""
            found = f"{at}{len(search.lines):,}" if at else counted(len(search.lines), "match", "matches")
            parts.append(f"/{self._query[:30]} {found}{'… Esc stops' * search.busy}")
        return " · ".join(parts), note

    def move(self, rows: int) -> None:
        if (row := self._visible.nearest(self._cursor)) is not None:
            self._cursor = self._visible.step(row, rows)
            if abs(rows) > 3 and self._top:
                self._top = self._visible.step(self._top, rows)
        self._at_end = self.session.following = False

    def click_row(self, row: int) -> None:
        self._cursor = self._visible.step(self._top, row)
        self.move(0)

    def log_line(self) -> int:
        return self._cursor

    def to_copy(self) -> list[int]:
        return [self._cursor]

    def follow_end(self) -> None:
        self._at_end = True

    def leave_search(self) -> bool:
        """Whether there was a search to end."""
        search, self._search = self._search, None
        if search:
            search.cancel()
        return search is not None

    # Keys

    def do_first(self) -> None:
        self.go_to(1)
        self.move(0)

    def do_last(self) -> None:
        self._at_end = True

    def do_left(self) -> None:
        self._shift = max(0, self._shift - 20)

    def do_right(self) -> None:
        self._shift += 20

    def do_folds(self) -> None:
        self._visible.folding = not self._visible.folding
        self._visible.opened.clear()
        self.explorer.say(f"Folding is {'on' if self._visible.folding else 'off'}.")

    def do_open(self) -> None:
        fold = self._visible.fold_at(self._cursor)
        if (
            fold
            and fold.first == self._cursor
            and (fold.kind != "http" or fold.first not in self._visible.opened)
        ):
            self._visible.opened ^= {fold.first}
        elif self._ingest.lines.count:
            lines = record_lines(self._ingest, self._cursor)
            self.explorer.read(
                f"Record at line {lines[0]:,}", raw_text(self._ingest, lines), self._cursor, lines
            )

    def do_go_to_line(self) -> None:
        self.explorer.ask(Prompt("Line:", self._go_to_typed))

    def _go_to_typed(self, text: str) -> None:
        digits = text.strip().lstrip("Ll").replace(",", "")
        if (
            digits.isascii()
            and digits.isdigit()
            and len(digits) < 15
            and 1 <= int(digits) <= self._ingest.lines.count
        ):
            self.open_at(int(digits))
        else:
            self.explorer.say(f"Give a line from 1 to {self._ingest.lines.count:,}.")

    def do_search(self) -> None:
        self.explorer.ask(Prompt("/", self._start_search))

    def _start_search(self, query: str) -> None:
        self.leave_search()
        if query:
            finders: list[Callable[[], Finder]] = [partial(text_finder, query)]
            finders += [partial(pattern_finder, query)] if _PATTERN_MARK.search(query) else []
            self._query, self._seeking = query, True
            self._search = Scan(self._ingest.lines, finders, self.explorer.redraw_soon)

    def do_next_match(self) -> None:
        self._jump(1, self._cursor)

    def do_previous_match(self) -> None:
        self._jump(-1, self._cursor)

    def _jump(self, direction: int, start: int) -> None:
        lines = self._search.lines if self._search else ()
        first = bisect_right(lines, start) if direction > 0 else bisect_left(lines, start) - 1
        in_turn = (lines[(first + direction * step) % len(lines)] for step in range(len(lines)))
        line = next((line for line in in_turn if self._filter is None or _holds(self._filter, line)), None)
        if line is None:
            self.explorer.say(
                f"No match{' in the lines shown' if lines else ''}."
                if self._search
                else "Press / to search first."
            )
        else:
            self.go_to(line)
            self.session.following = False

    def do_scope(self) -> None:
        address = self.session.selection.address
        node = self.session.outline.nodes.get(address or "")
        if self._scope is None and (not address or (node and node.is_group)):
            self.explorer.say("Select a resource or a module first.")
            return
        self._scope = Scope(self.session, address) if address and self._scope is None else None
        self._refilter()

    def do_level(self) -> None:
        self._level = (self._level + 1) % len(LEVELS)
        self._refilter()

    def do_whole(self) -> None:
        self.open_at(self._cursor)

    def do_inspect(self) -> None:
        self.explorer.actions.inspect(
            subject_of(self.session, self._cursor), "This line names no vertex of the selected run."
        )

    def _unfilter(self) -> None:
        self._scope, self._level = None, 0
        self._refilter()

    def _refilter(self) -> None:
        if self._filter:
            self._filter.cancel()
        self._filter = self._visible.only = None
        if self._scope or self._level:
            finder = partial(filter_finder, self._scope, self._level, self._ingest.parser.unwrapper.wrappers)
            self._filter = Scan(self._ingest.lines, [finder], self.explorer.redraw_soon)
            self._visible.only = self._filter.lines


def _holds(scan: Scan, line: int) -> bool:
    index = bisect_left(scan.lines, line)
    return index < len(scan.lines) and scan.lines[index] == line
