"""A file of an export, on its way to a folder or a zip."""

from collections.abc import Iterable, Iterator
from typing import IO, NamedTuple

CHUNK_BYTES = 2**18


class File(NamedTuple):
    """A small file is its bytes. A large one is chunks, to be read before the next file is made.

    A zip compresses only the large ones.
    """

    path: str
    content: bytes | Iterable[bytes]

    def chunks(self) -> Iterable[bytes]:
        return [self.content] if isinstance(self.content, bytes) else self.content


def read_back(file: IO[bytes]) -> Iterator[bytes]:
    file.seek(0)
    while chunk := file.read(CHUNK_BYTES):
        yield chunk
