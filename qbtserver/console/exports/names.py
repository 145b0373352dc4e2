"""Titles as file names that Windows, macOS and Linux all accept and tell apart."""

import re
import unicodedata
from collections import Counter
from collections.abc import Iterable

# Short enough to leave room for folders within Windows' 260 characters to a path.
MAX_BYTES = 100
RESERVED = re.compile(r"(con|prn|aux|nul|conin\$|conout\$|(com|lpt)[0-9¹²³]) *(\.|$)", re.I)


def file_names(titles: Iterable[str]) -> dict[str, str]:
    """A name, without a suffix, for each title. Of two that would clash, the later is numbered."""
    names, taken = {}, set()
    clashes: Counter[str] = Counter()
    for title in titles:
        name = stem = _safe(title)
        while _as_compared(name) in taken:
            clashes[stem] += 1
            name = f"{stem} ({clashes[stem] + 1})"
        taken.add(_as_compared(name))
        names[title] = name
    return names


def _safe(title: str) -> str:
    name = "".join(
        character if character.isprintable() and character not in '<>:"/\\|?*' else "_"
        for character in unicodedata.normalize("NFC", title)
    )
    name = name.encode()[:MAX_BYTES].decode(errors="ignore").strip(". ") or "_"
    return f"_{name}" if RESERVED.match(name) else name


def _as_compared(name: str) -> str:
    return unicodedata.normalize("NFD", name.upper().casefold())
