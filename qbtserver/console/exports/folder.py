"""Writing an export to a folder, whole or not at all."""

from collections.abc import Iterable
from pathlib import Path
from tempfile import TemporaryDirectory

from collection.datasets.manifest import MANIFEST
from qbtserver.console.exports.files import File


def write_folder(files: Iterable[File], folder: Path) -> None:
    """Raises FileExistsError rather than replace anything, or mix two exports."""
    _refuse_to_replace(folder / MANIFEST)
    folder.mkdir(parents=True, exist_ok=True)
    with TemporaryDirectory(prefix="unfinished-", dir=folder) as staging:
        made = set()
        for file in files:
            parent = file.path.rpartition("/")[0]
            if parent not in made:
                Path(staging, parent).mkdir(parents=True, exist_ok=True)
                made.add(parent)
            # Building a Path for each of millions of files would take a third of the time.
            with open(f"{staging}/{file.path}", "wb") as output:  # noqa: PTH123
                output.writelines(file.chunks())
        finished = sorted(Path(staging).iterdir(), key=lambda path: path.name == MANIFEST)
        for path in finished:
            _refuse_to_replace(folder / path.name)
        for path in finished:
            path.rename(folder / path.name)


def _refuse_to_replace(path: Path) -> None:
    if path.exists():
        raise FileExistsError(f"{path} already exists. Choose a new or empty folder.")
