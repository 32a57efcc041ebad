"""The `key=value` fields that follow a structured message, in random order."""

import re

from tftui.parse.names import unquote

_KEY = r"[@\w.-]{1,80}+="
# Older loggers escape nothing, so a value ends at the quote that the next field follows.
_CLOSING_QUOTE = re.compile(rf'(?<!\\)"(?=\n? {{1,3}}{_KEY}|\n {{2}}(?:\n|\Z)|\s{{0,8}}\Z)')
_SIMPLE = re.compile(r'[^\s"]\S*+')
_BARE = re.compile(r"\S*")
_BLOCK = re.compile(r"(?:\n  \|.*+)+")
_FIRST_FIELD = re.compile(rf":(?: |\n  ){_KEY}")
_NEXT_FIELD = re.compile(rf"(?<![@\w.-])({_KEY})")


def field(text: str, key: str) -> str | None:
    start = text.find(f" {key}=")
    if start < 0:
        return None
    start += len(key) + 2
    simple = _SIMPLE.match(text, start)
    return simple[0] if simple else _value(text, start)[0]


def _value(text: str, start: int) -> tuple[str, int]:
    """A value, and where it ends."""
    if text.startswith('"', start):
        closing = _CLOSING_QUOTE.search(text, start + 1)
        end = closing.start() if closing else len(text)
        value = text[start + 1 : end]
        return unquote(value) if "\\" in value else value, end + 1
    if block := _BLOCK.match(text, start):
        return "\n".join(line[4:] for line in block[0][1:].split("\n")), block.end()
    bare = _BARE.match(text, start)
    assert bare
    return bare[0], bare.end()


def split_message(text: str) -> tuple[str, str]:
    """The message, and the text of its fields."""
    first = _FIRST_FIELD.search(text) if "=" in text else None
    return (text[: first.start()], text[first.start() + 1 :]) if first else (text, "")


def all_fields(text: str) -> dict[str, str]:
    """Every field in the second part of `split_message`."""
    fields = {}
    position = 0
    while key := _NEXT_FIELD.search(text, position):
        fields[key[1][:-1]], position = _value(text, key.end())
    return fields


def resource_type(text: str) -> str | None:
    if managed := field(text, "tf_resource_type"):
        return managed
    data = field(text, "tf_data_source_type")
    return data and f"data.{data}"
