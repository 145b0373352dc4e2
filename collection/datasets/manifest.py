"""The file that marks a folder as one of our exports, and as a finished one."""

import hashlib
import json
from pathlib import Path
from typing import NamedTuple

from collection.formats import FormatError
from collection.formats.files import read_bytes

MANIFEST = "manifest.json"
CHECKSUMS = "checksums.sha256"
GENERATOR = "qbtserver"


class Manifest(NamedTuple):
    format: str
    files: list[Path]  # Its tables.


def checked_manifest(paths: list[Path]) -> Manifest | None:
    """The one among these that is ours, once its tables have been found whole and unchanged."""
    ours = {path: content for path in paths if (content := _read(path))}
    if not ours:
        return None
    if len(ours) > 1:
        raise FormatError("It holds several exports. Give the folder of one of them.")
    [(path, (form, sums))] = ours.items()
    if form not in ("csv", "sqlite"):
        raise FormatError(f"This is the {form} export. Only csv and sqlite ones can be imported.")
    files = [path.parent / Path(name).name for name in sums if name.endswith((".csv", ".db"))]
    if not files:
        raise FormatError(f"{MANIFEST} lists no tables. Delete it to import without it.")
    for file in files:
        if not file.is_file() or _sha256(file) != sums.get(file.name):
            raise FormatError(
                f"{file.name} is missing, or has changed since it was exported. "
                f"If you meant that, delete {MANIFEST} and import again."
            )
    return Manifest(form, files)


def _read(path: Path) -> tuple[str, dict[str, str]] | None:
    try:
        content = json.loads(read_bytes(path))
        if not isinstance(content, dict) or content.get("generator") != GENERATOR:
            return None
        return content["format"], dict(content["sha256"])
    except (ValueError, KeyError, TypeError) as error:
        raise FormatError(f"{MANIFEST} is damaged. Delete it to import without it.") from error


def _sha256(path: Path) -> str:
    with path.open("rb") as file:
        return hashlib.file_digest(file, "sha256").hexdigest()
