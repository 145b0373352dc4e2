"""Getting at a file's bytes and text."""

from pathlib import Path

from .errors import FormatError

MAX_FILE_BYTES = 16 * 2**20


def read_bytes(path: Path | str, limit: int = MAX_FILE_BYTES) -> bytes:
    path = Path(path)
    try:
        check_size(path.stat().st_size, limit)
        return path.read_bytes()
    except OSError as error:
        raise FormatError(f"The file cannot be opened: {error.strerror}.") from error


def check_size(size: int, limit: int) -> None:
    if size > limit:
        raise FormatError(f"The file is larger than the limit of {limit // 2**20} MB.")


def decode(data: bytes) -> str:
    """The text of a file, in whichever encoding its editor saved it."""
    from charset_normalizer import from_bytes

    match = from_bytes(data).best()
    if match is None:
        raise FormatError("The file is not text. Save it as UTF-8.")
    return str(match)
