"""A folder or a zip, seen alike as files by name. Names are relative, with `/` between folders."""

import os
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import Protocol

from .errors import FormatError
from .files import check_size, read_bytes

MAX_ZIP_BYTES = 2 * 2**30
MAX_UNPACKED_BYTES = 4 * 2**30
MAX_ZIP_ENTRIES = 250_000

# What zipfile raises for a damaged file. A password or an unknown compression is a RuntimeError.
ZIP_ERRORS = (zipfile.BadZipFile, zlib.error, EOFError, RuntimeError, ValueError)

_UTF8_FLAG, _ENCRYPTED_FLAG = 0x800, 0x1


class Source(Protocol):
    def names(self) -> list[str]:
        """Every file, in order, but for hidden ones and those that operating systems add."""

    def read(self, name: str, limit: int) -> bytes: ...

    def leads_outside(self, name: str) -> bool:
        """Whether the file is a link to somewhere else."""


class Folder:
    def __init__(self, root: Path, *, depth: int | None = None) -> None:
        self._root = root.resolve()
        self._depth = depth

    def names(self) -> list[str]:
        names = []
        for folder, subfolders, files in os.walk(self._root):
            parts = Path(folder).relative_to(self._root).parts
            too_deep = len(parts) == self._depth
            subfolders[:] = [name for name in subfolders if not (too_deep or _is_clutter(name))]
            names += ["/".join((*parts, name)) for name in files if not _is_clutter(name)]
        return sorted(names)

    def read(self, name: str, limit: int) -> bytes:
        return read_bytes(self._root / name, limit)

    def leads_outside(self, name: str) -> bool:
        return not Path(os.path.realpath(self._root / name)).is_relative_to(self._root)


class Zip:
    """Entries are read into memory one at a time, and never unpacked to disk."""

    def __init__(self, archive: zipfile.ZipFile) -> None:
        entries = archive.infolist()
        _check_entries(entries)
        self._archive = archive
        self.entries = {_entry_name(entry): entry for entry in entries}

    def names(self) -> list[str]:
        return sorted(name for name in self.entries if not any(map(_is_clutter, name.split("/"))))

    def read(self, name: str, limit: int) -> bytes:
        entry = self.entries[name]
        check_size(entry.file_size, limit)
        if entry.flag_bits & _ENCRYPTED_FLAG:
            raise FormatError("The zip has a password. Make it again without one.")
        # With other methods, zipfile does not stop at the size that the entry declares.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise FormatError("The zip uses an unusual compression. Make it again with Deflate.")
        try:
            with self._archive.open(entry) as file:
                return file.read(entry.file_size)
        except (*ZIP_ERRORS, OSError) as error:
            raise FormatError("The file is damaged inside the zip.") from error

    def leads_outside(self, name: str) -> bool:
        return False


class FolderWithZips:
    """A folder in which each zip at the top level stands for a subfolder, as in an upload."""

    def __init__(self, root: Path, open_files: ExitStack) -> None:
        self._folder = Folder(root)
        self._zips: dict[str, Zip] = {}
        self.unreadable: dict[str, FormatError] = {}
        for path in root.glob("*.[zZ][iI][pP]"):
            if path.is_file() and not _is_clutter(path.name):
                try:
                    self._zips[path.name] = open_files.enter_context(open_zip(path))
                except FormatError as error:
                    self.unreadable[path.name] = error
        _check_entries(
            [entry for archive in self._zips.values() for entry in archive.entries.values()]
        )

    def names(self) -> list[str]:
        zipped = [
            f"{top}/{name}" for top, archive in self._zips.items() for name in archive.names()
        ]
        return sorted(self._folder.names() + zipped)

    def read(self, name: str, limit: int) -> bytes:
        top, _, rest = name.partition("/")
        return (
            self._zips[top].read(rest, limit)
            if top in self._zips
            else self._folder.read(name, limit)
        )

    def leads_outside(self, name: str) -> bool:
        return name.partition("/")[0] not in self._zips and self._folder.leads_outside(name)


@contextmanager
def open_zip(path: Path) -> Iterator[Zip]:
    check_size(path.stat().st_size, MAX_ZIP_BYTES)
    try:
        archive = zipfile.ZipFile(path)
    except (*ZIP_ERRORS, OSError) as error:
        raise FormatError("This is not a zip file, or it is damaged.") from error
    with archive:
        yield Zip(archive)


def _check_entries(entries: list[zipfile.ZipInfo]) -> None:
    if len(entries) > MAX_ZIP_ENTRIES:
        raise FormatError(f"The zip has more than the limit of {MAX_ZIP_ENTRIES:,} entries.")
    if sum(entry.file_size for entry in entries) > MAX_UNPACKED_BYTES:
        raise FormatError(
            f"The zip unpacks to more than the limit of {MAX_UNPACKED_BYTES // 2**30} GB."
        )


def _entry_name(entry: zipfile.ZipInfo) -> str:
    name = entry.filename
    if not entry.flag_bits & _UTF8_FLAG:
        # A Mac writes UTF-8 without saying so, and zipfile then assumes the DOS code page.
        with suppress(UnicodeError):
            name = name.encode("cp437").decode()
    return "/".join(part for part in name.replace("\\", "/").lstrip("/").split("/") if part != ".")


def _is_clutter(name: str) -> bool:
    """Hidden files, Office's lock files, a Mac's resource forks, and the empty name of a folder."""
    hidden = name.startswith((".", "~$")) and not name.startswith("..")
    return hidden or name in ("", "__MACOSX", "Thumbs.db", "desktop.ini")
