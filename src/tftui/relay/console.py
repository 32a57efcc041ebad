"""Picks what Terraform prints for people out of a stream that also holds its log.

A line that starts no record either continues the record above it or is console text, and nothing marks which.
Only a few kinds of record have more lines, and a record is written in one piece. When in doubt, text is
passed on: a stray line of a log costs less than a lost prompt. Python runs once for each run of such lines,
and never for a plain record.
"""

import re

_COLOUR = rb"(?:\x1b\[[\d;]*+m)"
_TERRAGRUNT = rb"%s*+\d\d:\d\d:\d\d\.\d{3}[^\n]{0,300}?(?:terraform|tofu): %s*+" % (_COLOUR, _COLOUR)
# Since 0.15, up to 0.14, as JSON, and as Terragrunt rewrites it.
RECORD = (
    rb"(?:20\d\d(?:-\d\d-\d\dT[\d:.]{12}[-+:\dZ]{1,6}+ \[|/\d\d/\d\d \d\d:\d\d:\d\d[ .])"
    rb'|\{"@(?:caller|level)":(?![^\n]*"@module":"(?:terraform|tofu)\.ui")|%sTF_LOG: )' % _TERRAGRUNT
)
_ADDRESS = rb"[a-z][\w-]*+\.[^\n]{1,500}?"
WORK_STARTED = (
    rb"(?:%s)?%s*+%s: (?:Creating|Modifying|Destroying|Still (?:creating|modifying|destroying))\.\.\."
    % (_TERRAGRUNT, _COLOUR, _ADDRESS)
)
_QUESTION = rb"(?:Enter a value:|\(y/n\))(?:%s| )*+" % _COLOUR

_BARE_LINE = rb"\n(?!%s).*+" % RECORD
_GAP = re.compile(rb"%s(?:%s)*+" % (_BARE_LINE, _BARE_LINE))  # a leading literal makes the search fast
_RECORD_AFTER_QUESTION = re.compile(rb"(%s)%s[^\n]*+\n" % (_QUESTION, RECORD))
_OPEN_QUESTION = re.compile(_QUESTION + rb"\Z")
_MAY_BECOME_A_RECORD = re.compile(rb'20\d\d[-/]|\d{1,4}\Z|\{(?:"@|"?\Z)|%s' % RECORD)
# Besides those whose first line ends in a colon: errors, and what a provider logs.
_HAS_MORE_LINES = re.compile(
    rb"[^\[]{0,40}\[(?:ERROR|WARN"
    rb"|\w+ ?\] +(?:p(?:rovider|lugin)\.(?!stdio)|plugin: terraform-|DiffTransformer: M"
    rb"|\S++ apply errored))"
)
# A record's known last line, or the first line of something that only the console says.
_END_OF_RECORD = re.compile(
    rb"\n(?:%s)?(?:  ------| - create any backup at [^\n]*+)(?=\n|\Z)(?P<ended>)"
    % _TERRAGRUNT
    + rb"|\n\n?(?:\x1b(?![^\n]{0,40}STDERR)|[^\n]{0,40}STDOUT "
    rb"|\xe2\x95\xb7|Error: |Warning: |panic: |fatal error: |Do you "
    rb"|(?:Terraform|OpenTofu) (?:used|will|planned|has|detected)|An execution plan|Plan: \d|No changes\."
    rb"|(?:Apply|Destroy) c|Changes to Outputs:|Outputs:|Interrupt received|Two interrupts|Stopping operation"
    rb"|(?:Acquiring|Releasing) state lock|Initializing |Stack trace from|!!!!!|SIGQUIT|  Enter a value:"
    rb'|  # \S+ (?:will|must|is|has) |\{"@level"'
    rb"|%s(?: \([\w-]++\): |: (?:[A-Z][a-z]++(?: [a-z]++)?(?:\.\.\.| complete)|Provisioning with)))"
    % _ADDRESS
)


class ConsoleFilter:
    def __init__(self) -> None:
        self.asking = False  # the last console text is a prompt, with no answer yet
        self._in_record = False

    def take_lines(self, lines: bytes) -> bytes:
        """The console text among whole lines."""
        text = b"\n" + lines[:-1]
        pieces, end = [], 0
        for gap in _GAP.finditer(text):
            start = gap.start()
            if start:
                self._note_record(text, start)
            end = gap.end()
            if self._in_record:
                ending = _END_OF_RECORD.search(text, start, end)
                if ending is None:
                    continue
                self._in_record = False
                start = ending.end() if ending.lastgroup else ending.start()
            pieces.append(lines[start:end])
        if end < len(text):
            self._note_record(text, len(text))
        console = b"".join(pieces)
        if b"Enter a value:" in console:
            console = _RECORD_AFTER_QUESTION.sub(rb"\1", console)
        return self._passed(console)

    def _note_record(self, text: bytes, end: int) -> None:
        """Look at the first line of the record that ends at `end`."""
        start = text.rfind(b"\n", 0, end) + 1
        self._in_record = text.endswith((b":", b"="), start, end) or bool(
            _HAS_MORE_LINES.match(text, start, end)
        )

    def take_unfinished(self, line: bytes, *, paused: bool) -> bytes:
        """A last line with no newline: all of it if it is console text that should not wait, else nothing."""
        if _MAY_BECOME_A_RECORD.match(line):
            return b""
        if _OPEN_QUESTION.search(line[-100:]) or (paused and not (line and self._in_record)):
            self._in_record = False
            return self._passed(line)
        return b""

    def _passed(self, console: bytes) -> bytes:
        if console:
            self.asking = bool(_OPEN_QUESTION.search(console[-100:]))
        return console
