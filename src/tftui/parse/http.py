"""The five ways in which providers log an HTTP call."""

import re
import zlib

from tftui.parse.events import HttpMessage
from tftui.parse.fields import field, resource_type

STRUCTURED = {
    "HTTP Request Sent": "request",
    "HTTP Response Received": "response",
    "Sending HTTP Request": "request",
    "Received HTTP Response": "response",
}
WIRE_START = re.compile(
    r"\[aws-sdk-go(?:-v2)?\] DEBUG: (?:(?P<aws_request>Request)|Response) (?P<operation>\S{1,200}) Details:"
    r"|[\w .-]{0,60}?API (?:(?P<sdk_request>Request)|Response) Details:"
    r"|Azure\w{0,10} (?:(?P<azure_request>Request):|Response for (?P<url>\S+):)"
)
AWS_BODY = re.compile(r"\[aws-sdk-go\](?: (?!DEBUG)|$)")
RETRY_NOTICE = re.compile(r"\[aws-sdk-go\] DEBUG: Retrying Request |Retry Transport: request attempt [1-9]")
WIRE_END = "-" * 40

_REQUEST_LINE = re.compile(r"^([A-Z]{3,7}) (\S+) HTTP/", re.MULTILINE)
_STATUS_LINE = re.compile(r"^HTTP/[\d.]+ (\d{3})", re.MULTILINE)
_HOST = re.compile(r"^Host: (\S+)", re.MULTILINE)
_ERROR_CODE = re.compile(
    r"<Code>([^<]{1,80})<"
    r'|"(?:__type|code|Code|errorCode|status|reason|error)": ?"(?:[^"#]{0,80}#)?([^"]{1,80})"'
)


def structured(line: int, time: float, last_line: int, plugin: str, title: str, text: str) -> HttpMessage:
    is_request = STRUCTURED[title] == "request"
    message = HttpMessage(line, time, "request" if is_request else "response", plugin, last_line)
    message.request_id = field(text, "tf_req_id")
    aws = title.startswith("HTTP")
    if aws:
        service = field(text, "rpc.service") or field(text, "aws.service")
        method = field(text, "rpc.method") or field(text, "aws.operation")
        if service and method:
            message.operation = f"{service.lower().replace(' ', '')}/{method}"
        message.pairing = f"{message.request_id} {message.operation}"
        message.exact = message.request_id is not None
    else:
        message.pairing = field(text, "tf_http_trans_id") or ""
        message.exact = bool(message.pairing)
    if is_request:
        message.resource_type = resource_type(text)
        message.method = field(text, "http.method" if aws else "tf_http_req_method") or ""
        message.url = (field(text, "http.url") if aws else _sdk_url(text)) or ""
        message.resent = aws and " http.resend_count=" in text
        message.operation = message.operation or _operation(message)
    else:
        status = field(text, "http.status_code" if aws else "tf_http_res_status_code") or ""
        message.status = int(status) if len(status) == 3 and status.isascii() and status.isdigit() else None
        if message.status and message.status >= 400:
            message.reason = error_code(
                field(text, "http.response.body" if aws else "tf_http_res_body") or ""
            )
    return message


def _sdk_url(text: str) -> str:
    return (field(text, "Host") or "") + (field(text, "tf_http_req_uri") or "")


def wire(line: int, time: float, last_line: int, plugin: str, text: str) -> HttpMessage:
    """A message logged as it went over the wire. `text` matches `WIRE_START`."""
    start = WIRE_START.match(text)
    assert start
    is_request = start["aws_request"] or start["sdk_request"] or start["azure_request"]
    message = HttpMessage(line, time, "request" if is_request else "response", plugin, last_line)
    message.operation = (start["operation"] or "").replace(" ", "")
    body = text.partition("\n\n")[2]
    if is_request and (request := _REQUEST_LINE.search(text)):
        host = _HOST.search(text)
        message.method = request[1]
        message.url = host[1] + request[2] if host and request[2].startswith("/") else request[2]
        message.digest = zlib.crc32(body.partition(WIRE_END)[0].encode(errors="replace"))
        message.resource_type = resource_type(text[-600:])
        message.request_id = field(text[-600:], "tf_req_id")
    elif status := _STATUS_LINE.search(text):
        message.status = int(status[1])
        message.reason = error_code(body) if message.status >= 400 else ""
    if start["azure_request"] or start["url"]:
        message.pairing = (start["url"] or message.url).split("://")[-1]
    else:
        message.pairing = f"{plugin} {message.operation}"
    message.operation = message.operation or _operation(message)
    return message


def _operation(message: HttpMessage) -> str:
    return f"{message.method} {message.url.split('://')[-1].partition('?')[0]}".strip()


def error_code(body: str) -> str:
    code = _ERROR_CODE.search(body, 0, 4000)
    return code[1] or code[2] if code else ""
