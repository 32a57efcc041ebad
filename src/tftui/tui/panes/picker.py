"""The vertices that match what is being typed."""

from collections.abc import Hashable

from tftui.analysis.lookup import ranked
from tftui.analysis.timing import short_provider
from tftui.text import counted
from tftui.tui.line import Line
from tftui.tui.palette import glyph, state_style
from tftui.tui.panes.pane import ListPane, Row

_MOST_ROWS = 500


class Picker(ListPane):
    query_text = ""
    matches: list[str] | tuple[()] = ()

    def basis(self) -> Hashable:
        return self.query_text, self.session.outline

    def build(self) -> list[Row]:
        session = self.session
        known = {key: None for key, node in session.outline.nodes.items() if key and not node.is_group}
        known |= dict.fromkeys(session.links.vertices_of if session.links else ())
        if self.query_text.strip():
            self.matches = [address for _, address in ranked(self.query_text, known)]
            if not self.matches and (links := session.configuration_links):
                self.matches = [address for _, address in ranked(self.query_text, links.vertices_of)]
        else:
            self.matches = list(known)
        return [Row(address, address) for address in self.matches[:_MOST_ROWS]]

    def look_for(self, text: str) -> None:
        self.query_text, self.rows, self.cursor, self.top = text, [], 0, 0
        self._built_from = None

    def draw(self, row: Row) -> Line:
        state = self.session.outline.state(row.item)
        return Line([glyph(state)], (short_provider(row.item), ""), right=[(state, state_style(state))])

    def captions(self) -> tuple[str, str]:
        return "", counted(len(self.matches), "match", "matches")

    def why_empty(self) -> str:
        return f"No vertex matches {self.query_text!r}. To search the log's text, press Esc, 4 and /."

    def do_open(self) -> None:
        self.explorer.submit_prompt()
