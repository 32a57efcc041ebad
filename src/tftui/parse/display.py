"""One line of the file, taken apart for the log view."""

import re
from typing import NamedTuple

from tftui.limits import BadInput
from tftui.parse import json_lines
from tftui.parse.envelope import RECORD, STAMPED
from tftui.parse.fields import split_message
from tftui.parse.parser import decode
from tftui.parse.plugins import INNER_ENVELOPE
from tftui.parse.terragrunt import Terragrunt
from tftui.parse.unwrap import plain
from tftui.parse.wrappers import Wrappers

_PLUGIN = re.compile(r"(?:provider|plugin)(?:\.|: (?=terraform))(?!\()([^:\s]++)(?::(?: |$)|$)")
_BINARY = re.compile(r"^terraform-provi(?:der|sioner)-|(?:_v?\d[\w.+-]*|_x\d)?(?:\.exe)?$")


class Shown(NamedTuple):
    time: str  # HH:MM:SS.mmm, as far as the line has it; empty if it starts no record
    level: str
    source: str  # a plugin's short name, or a Terragrunt unit
    message: str
    fields: str = ""


def unwrapped(raw: bytes, wrappers: Wrappers) -> tuple[str | None, str]:
    """The unit and the text of a line, given the wrappers that the parser has learnt."""
    text = plain(decode(raw).removeprefix("\ufeff"))
    try:
        text = wrappers.fresh().peel(text)
        terragrunt = Terragrunt()
        own = [*terragrunt.take(0, text), *terragrunt.end()]
        unit, text = (own[0][0], "\n".join(line for _, _, line in own)) if own else (None, text)
        if text.startswith('{"@'):
            text = json_lines.as_text(text, every_field=True) or text
    except BadInput:
        return None, text
    return unit, text


def without_envelope(text: str) -> str:
    """What a plugin wrote, where each of its lines has an envelope; any other line as it is."""
    record = RECORD.match(text)
    plugin = record and _PLUGIN.match(text, record.end())
    return text[plugin.end() :] if plugin else text


def shown(raw: bytes, wrappers: Wrappers) -> Shown:
    unit, text = unwrapped(raw, wrappers)
    record = RECORD.match(text)
    if record is None:
        stamp = STAMPED.match(text)
        return (
            Shown(stamp[0][11:23], "", "", text[stamp.end() + 1 :])
            if stamp
            else Shown("", "", unit or "", text)
        )
    level, source, text = record[2], unit or "", text[record.end() :]
    fields = ""
    if plugin := _PLUGIN.match(text):
        source = f"{source} {_BINARY.sub('', plugin[1][:200])}".strip()
        inner = INNER_ENVELOPE.match(text, plugin.end())
        assert inner
        level = inner[1] or level
        text, fields = split_message(text[inner.end() :])
    return Shown(record[1][11:23], "ERROR" if level == "ERR" else level, source, text, fields)
