"""Hides secrets in a piece of text."""

import re

_URL_PASSWORD = re.compile(r"(://[^/:@\s]{1,200}+:)[^/@\s]{1,400}+@")


def mask(text: str) -> str:
    return _URL_PASSWORD.sub(r"\1***@", text)
