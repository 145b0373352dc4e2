"""From a folder, a zip, a song list or one file to a plan. The database is not touched."""

import posixpath
from collections import defaultdict
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from collection.formats import MELODY_SUFFIXES, FormatError, audio
from collection.formats.files import MAX_FILE_BYTES
from collection.formats.ground_truth import GROUND_TRUTH_SUFFIXES
from collection.formats.melody import DEFAULT_METHOD
from collection.formats.song_list import parse_song, parse_song_rows
from collection.formats.sources import Folder, FolderWithZips, Source, open_zip
from collection.formats.table import TABLE_SUFFIXES, BadRows, MissingHeader, Row

from .entries import EntryReader, printable
from .finding import Finder, split_suffix
from .plan import Plan, Progress, Remark

# How far below a song list its files are looked for. It may lie in someone's home folder.
LIST_DEPTH = 3
KINDS = "MIDI or .onset files, or a song list (CSV or xlsx), alone or in a folder or zip"


def read_songs(
    path: Path | str, *, method: str = DEFAULT_METHOD, progress: Progress = iter
) -> Plan:
    """Read every song. A bad row or file becomes a problem in the plan, and the rest go on.

    Raises FormatError if there is nothing to read at all.
    """
    plan = Plan(Path(path))
    whole = plan.path.is_dir() or plan.path.suffix.lower() == ".zip"
    with open_source(plan.path) as source:
        if isinstance(source, FolderWithZips):
            plan.problems += [
                Remark(printable(name), str(error)) for name, error in source.unreadable.items()
            ]
        reader = EntryReader(source, method)
        names = source.names() if whole else [plan.path.name]
        lists = _song_lists(plan, source, names)
        for name, rows in lists.items():
            others = [other for other in (names if whole else source.names()) if other not in lists]
            finder = Finder(others, posixpath.dirname(name))
            _read_list(plan, reader, finder, name, rows, progress)
        if not lists:
            _read_files(plan, reader, names, progress)
        elif whole and not plan.problems:
            _mention_unlisted(plan, reader, names)
    if not plan.entries and not plan.problems:
        raise FormatError(f"There are no songs here. Give {KINDS}.")
    return plan


@contextmanager
def open_source(path: Path) -> Iterator[Source]:
    if not path.exists():
        raise FormatError("There is no such file or folder.")
    if path.is_dir():
        with ExitStack() as open_files:
            yield FolderWithZips(path, open_files)
    elif path.suffix.lower() == ".zip":
        with open_zip(path) as archive:
            yield archive
    else:
        yield Folder(path.parent, depth=LIST_DEPTH)


def _song_lists(plan: Plan, source: Source, names: list[str]) -> dict[str, list[Row]]:
    """The rows of each table that has a title column."""
    lists: dict[str, list[Row]] = {}
    unreadable = []
    for name in names:
        suffix = split_suffix(name)[1]
        if suffix not in TABLE_SUFFIXES:
            continue
        try:
            lists[name] = parse_song_rows(source.read(name, MAX_FILE_BYTES), suffix)
        except MissingHeader:
            continue
        except FormatError as error:
            unreadable.append(Remark(printable(name), str(error)))
            if isinstance(error, BadRows):  # Its songs must not come in without their titles.
                lists[name] = []
    if lists:  # Without a list, each table is tried as ground truth, and reported then.
        plan.problems += unreadable
    return lists


def _read_list(
    plan: Plan, reader: EntryReader, finder: Finder, name: str, rows: list[Row], progress: Progress
) -> None:
    for row in progress(rows):
        where = f"{printable(name)}, row {row.number}"
        try:
            entry, warning = reader.from_row(where, parse_song(row), finder)
        except FormatError as error:
            plan.problems.append(Remark(where, str(error)))
            continue
        plan.entries.append(entry)
        if warning:
            plan.warnings.append(Remark(where, warning))


def _read_files(plan: Plan, reader: EntryReader, names: list[str], progress: Progress) -> None:
    """A song for each ground truth file. Files that differ only in suffix are one song."""
    groups: dict[str, list[tuple[int, str]]] = defaultdict(list)
    recordings = {}
    for name in names:
        stem, suffix = split_suffix(name)
        if suffix in audio.SUFFIXES:
            recordings[stem] = name
        elif reader.is_ground_truth(name):
            groups[stem].append((GROUND_TRUTH_SUFFIXES.index(suffix), name))
    for stem in progress(list(groups)):
        _, name = min(groups[stem])
        try:
            plan.entries.append(reader.from_file(name, recordings.pop(stem, None)))
        except FormatError as error:
            plan.problems.append(Remark(printable(name), str(error)))
    for name in recordings.values():
        message = "No ground truth file has the same name as this recording, so it is not used."
        plan.warnings.append(Remark(printable(name), message))


def _mention_unlisted(plan: Plan, reader: EntryReader, names: list[str]) -> None:
    used = {split_suffix(name)[0] for name in reader.used}
    for name in names:
        stem, suffix = split_suffix(name)
        if suffix in (*MELODY_SUFFIXES, *audio.SUFFIXES) and stem not in used:
            plan.warnings.append(Remark(printable(name), "No row of the song list uses this file."))
