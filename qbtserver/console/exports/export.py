"""An export as a stream of files, closed by its checksums and its manifest."""

import hashlib
import json
from collections import Counter
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from importlib.metadata import version
from tempfile import TemporaryFile
from typing import Any

from django.utils import timezone

from collection.database import snapshot
from collection.datasets.manifest import CHECKSUMS, GENERATOR, MANIFEST
from qbtserver.console.exports.codebook import codebook
from qbtserver.console.exports.files import File, read_back
from qbtserver.console.exports.formats import Format
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.zipping import zipped
from qbtserver.serving.priority import give_way


class Export:
    """Iterate over `files` or `zip` once; `manifest` is complete when that ends."""

    def __init__(self, form: Format, selection: Selection) -> None:
        self.form, self.selection = form, selection
        self.tables = [each for each in form.tables if each.releasable or not selection.release]
        self._sums: dict[str, str] = {}
        self._counts = Counter({table.name: 0 for table in self.tables})
        self.manifest: dict[str, Any] = {
            "generator": GENERATOR,
            "version": version("qbtserver"),
            "format": form.name,
            "study": selection.study.slug if selection.study else None,
            "release": selection.release,
            "everything": selection.everything,
            "exported_at": None if selection.release else timezone.now().isoformat(),
            "counts": self._counts,
            "left_out": {},
            "missing_files": selection.missing_files,
            "sha256": self._sums,
        }

    def __str__(self) -> str:
        options = [name for name in ("release", "everything") if self.manifest[name]]
        return "-".join([self.form.name, *options])

    def files(self) -> Generator[File, None, None]:
        """Close the generator if you stop early, as it holds a transaction open."""
        with TemporaryFile() as checksums:
            with snapshot():
                self.manifest["left_out"] = self.selection.left_out()
                for file in self._contents():
                    give_way()
                    digest = yield from self._summed(file)
                    checksums.write(f"{digest}  {file.path}\n".encode())
            yield from self._summed(File(CHECKSUMS, read_back(checksums)))
        yield File(MANIFEST, json.dumps(self.manifest, indent=2).encode() + b"\n")

    def zip(self) -> Iterator[bytes]:
        with closing(self.files()) as files:
            yield from zipped(files)

    def _contents(self) -> Iterator[File]:
        yield File("codebook.md", codebook(self.form, self.tables, self.selection).encode())
        yield from self.form.write(self.tables, self.selection, self._counts)
        for table in self.tables:
            if table.attachments:
                yield from table.attachments(self.selection)

    def _summed(self, file: File) -> Generator[File, None, str]:
        """Pass the file on, and return its checksum once it has been read."""
        digest = hashlib.sha256()

        def summing(chunks: Iterable[bytes]) -> Iterator[bytes]:
            for chunk in chunks:
                digest.update(chunk)
                yield chunk

        if isinstance(file.content, bytes):
            digest.update(file.content)
            yield file
        else:
            yield File(file.path, summing(file.content))
        # Files in folders may number millions, so only the list of checksums names those.
        if "/" not in file.path:
            self._sums[file.path] = digest.hexdigest()
        return digest.hexdigest()
