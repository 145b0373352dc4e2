"""Finding the files that a song list means, however their names were typed."""

import posixpath
import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable, Iterator, Sequence

from collection.formats import FormatError


def split_suffix(name: str) -> tuple[str, str]:
    """`Songs/Help.MID` gives `Songs/Help` and `.mid`."""
    stem, dot, suffix = name.rpartition(".")
    return (stem, f".{suffix.lower()}") if dot and "/" not in suffix else (name, "")


class Finder:
    """Looks among the files in and under one folder of a source, and nowhere else."""

    def __init__(self, names: Iterable[str], folder: str) -> None:
        prefix = f"{folder}/" if folder else ""
        self.suffixes: set[str] = set()
        self._exact: dict[str, str] = {}
        self._by_path: dict[str, list[str]] = defaultdict(list)
        self._by_name: dict[str, list[str]] = defaultdict(list)
        for name in names:
            if name.startswith(prefix):
                path = name.removeprefix(prefix)
                self.suffixes.add(split_suffix(name)[1])
                self._exact[path] = name
                self._by_path[_folded(path)].append(name)
                self._by_name[_folded(posixpath.basename(path))].append(name)

    def find(self, typed: str, stems: Sequence[str], suffixes: Sequence[str]) -> Iterator[str]:
        """The file that was typed, with or without its suffix; if none was, those with these stems.

        A name without a folder finds the only file of that name, in any folder.
        """
        if typed:
            path = posixpath.normpath(typed.replace("\\", "/"))
            if re.match(r"/|[A-Za-z]:/|\.\.(/|$)", path):
                raise FormatError(f"“{typed}” is outside the list's folder. Move the file into it.")
            if name := self._only(path):
                yield name
            stems = [path]
        present = [suffix for suffix in suffixes if suffix in self.suffixes]
        for stem in stems:
            yield from filter(None, (self._only(stem + suffix) for suffix in present))

    def _only(self, path: str) -> str | None:
        if path in self._exact:
            return self._exact[path]
        found = self._by_path.get(_folded(path)) or self._by_name.get(_folded(path), [])
        if len(found) > 1:
            raise FormatError(f"“{path}” could be {found[0]} or {found[1]}. Give its whole path.")
        return found[0] if found else None


def _folded(name: str) -> str:
    """A Mac stores é as two characters, and neither it nor Windows minds letter case."""
    return unicodedata.normalize("NFC", name).casefold()
