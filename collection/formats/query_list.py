"""Query lists: on each line a query's path, relative to the list, a tab and the right song's file.

As in MIREX's lists, a .y_onset path may follow the query's, and the right song may be left out.
"""

import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from .errors import FormatError
from .files import decode, read_bytes
from .onset import Y_SUFFIX

# Without tabs, a path ends at its suffix, since it may hold spaces itself.
_SEPARATOR = re.compile(r"(?:(?<=\.\w{2})|(?<=\.\w{3})|(?<=\.\w{4})|(?<=onset))[\s,;]+")


class ListedQuery(NamedTuple):
    path: Path
    song: str | None
    y_path: Path | None = None


def read_query_list(path: Path | str) -> list[ListedQuery]:
    folder = Path(path).parent
    queries = []
    for number, line in enumerate(decode(read_bytes(path)).splitlines(), start=1):
        fields = line.split("\t") if "\t" in line else _SEPARATOR.split(line)
        fields = [field.strip().replace("\\", "/") for field in fields if field.strip()]
        if not fields:
            continue
        query, *rest = fields
        y_path = folder / rest.pop(0) if rest and rest[0].endswith(Y_SUFFIX) else None
        if len(rest) > 1:
            raise FormatError(f"Line {number} should hold a query's path, a tab and a song's file.")
        queries.append(ListedQuery(folder / query, rest[0] if rest else None, y_path))
    return queries


def format_query_list(queries: Iterable[tuple[str, str]]) -> str:
    """The text of a list of (query path, song file) pairs."""
    return "".join(f"{query}\t{song}\n" for query, song in queries)
