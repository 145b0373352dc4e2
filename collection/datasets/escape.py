"""Keeping a CSV text cell from being run as a formula by a spreadsheet, reversibly."""

import re

# Text that already looks escaped is escaped again, which is what makes the escape reversible.
_RISKY = re.compile(r"'*(\s*[=+\-@]|[\t\r\n])")


def escape(text: str | None) -> str | None:
    return f"'{text}" if text and _RISKY.match(text) else text


def unescape(text: str) -> str:
    return text[1:] if text.startswith("'") and _RISKY.match(text) else text
