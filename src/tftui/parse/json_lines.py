"""`TF_LOG=json` and the `-json` UI stream, written out as the text records that they stand for."""

import json
import re
from collections.abc import Iterable
from typing import Any

from tftui import limits

JSON_RECORD = re.compile(r'\{ ?"(?:@|[^"]{0,80}+":.{0,4000}?"@(?:level|message)")')

# The parser needs no other fields, and writing out the rest would take most of the time.
_NEEDED = (
    *("tf_req_id", "tf_rpc", "tf_resource_type", "tf_data_source_type", "path", "plugin", "error"),
    *("diagnostic_summary", "diagnostic_detail", "timestamp"),
)
_STRINGS = re.compile(r'"[^"\\]*+(?:\\.[^"\\]*+)*"?|([\[{])|([\]}])')
_decode = json.JSONDecoder(strict=False).raw_decode


def load(text: str) -> dict[str, Any] | None:
    """The object that the text starts with, or None if it is damaged."""
    if len(text) > limits.JSON_DEPTH and text.count("[") + text.count("{") > limits.JSON_DEPTH:
        depth = 0
        for token in _STRINGS.finditer(text):
            depth += bool(token[1]) - bool(token[2])
            if depth > limits.JSON_DEPTH:
                raise limits.LimitExceeded(f"JSON is nested more than {limits.JSON_DEPTH} deep")
    try:
        value = _decode(text)[0]
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def as_text(text: str, *, every_field: bool = False) -> str | None:
    record = load(text)
    if record is None or "@message" not in record:
        return None
    stamp = str(record.get("@timestamp", ""))
    zone = "Z" if stamp[-1:] == "Z" else stamp[-6:]
    stamp = stamp[:23] + zone if stamp[19:20] == "." and len(stamp) > 23 else f"{stamp[:19]}.000{zone}"
    head = f"{stamp} [{str(record.get('@level', 'info')).upper()}] "
    message = str(record["@message"])
    if len(record) <= 3:
        return head + message
    logger = str(record.get("@module", ""))
    if logger.endswith(".ui"):
        return f"{head}{message}" if every_field else f"{head}ui: {text}"
    if logger and not logger.startswith(("provider", "plugin")):
        # A plugin's own module name replaces its binary's.
        logger = (
            "provider.terraform-provider-" + str(record.get("tf_provider_addr", logger)).rpartition("/")[2]
        )
    whole = every_field or "HTTP Re" in message[:24]
    fields = _fields(record, (key for key in record if key[:1] != "@") if whole else _NEEDED)
    return f"{head}{logger}{': ' if logger else ''}{message}{':' if fields else ''}{fields}"


def _fields(record: dict[str, Any], keys: Iterable[str]) -> str:
    parts = []
    for key in keys:
        if key in record:
            value = str(record[key])
            if " " in value or not value.isprintable() or '"' in value or not value:
                value = json.dumps(value, ensure_ascii=False)
            parts.append(f" {key}={value}")
    return "".join(parts)
