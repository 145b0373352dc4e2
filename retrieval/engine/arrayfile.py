"""Named arrays in one file that processes share by memory map.

The file is a checksum, a line of JSON that describes the arrays, and then their bytes.
"""

import json
import mmap
import os
import tempfile
import zlib
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .errors import CatalogueFileError

Arrays = dict[str, NDArray[Any]]

CHECKSUM_BYTES = 4
ALIGNMENT = 64


def write_arrays(path: Path, arrays: Arrays, about: dict[str, Any]) -> None:
    """Replace `path` in one step: a reader sees the old file or the new one, whole."""
    shapes = {name: (array.dtype.str, array.shape) for name, array in arrays.items()}
    header = json.dumps({"about": about, "arrays": shapes}).encode() + b"\n"
    with tempfile.TemporaryDirectory(dir=path.parent, prefix=f".{path.name}.") as folder:
        draft = Path(folder, path.name)
        with draft.open("wb") as file:
            file.seek(CHECKSUM_BYTES)
            checksum = 0
            for part in (memoryview(header), *(np.ravel(array).data for array in arrays.values())):
                file.write(part)
                padding = bytes(-file.tell() % ALIGNMENT)
                file.write(padding)
                checksum = zlib.crc32(padding, zlib.crc32(part, checksum))
            file.seek(0)
            file.write(checksum.to_bytes(CHECKSUM_BYTES))
            file.flush()
            os.fsync(file.fileno())
        draft.replace(path)


def map_arrays(path: Path) -> tuple[Arrays, dict[str, Any]]:
    """Return the read-only arrays of a file, and the `about` that it was written with."""
    try:
        with path.open("rb") as file:
            memory = mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ)
    except (OSError, ValueError) as error:
        raise CatalogueFileError(f"{path} cannot be opened: {error}") from error

    # Kernels do not check bounds, so one wrong byte anywhere could crash the process.
    checksum = int.from_bytes(memory.read(CHECKSUM_BYTES))
    if not checksum or checksum != zlib.crc32(memoryview(memory)[CHECKSUM_BYTES:]):
        raise CatalogueFileError(f"{path} is damaged, or is not a catalogue.")

    header = json.loads(memory.readline())
    arrays, offset = {}, memory.tell()
    for name, (dtype, shape) in header["arrays"].items():
        offset += -offset % ALIGNMENT
        arrays[name] = np.ndarray(shape, dtype, memory, offset)
        offset += arrays[name].nbytes
    return arrays, header["about"]
