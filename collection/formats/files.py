"""Getting at a file's bytes and text."""

from pathlib import Path

from .errors import FormatError

MAX_FILE_BYTES = 16 * 2**20
# Given every code page to choose from, the guess for a short list is often wrong: è turns into č.
ENCODINGS = ["ascii", "utf_8", "utf_16", "cp1252"]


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
    """The text of a file, saved as UTF-8, UTF-16 or Windows-1252."""
    from charset_normalizer import from_bytes

    match = from_bytes(data, cp_isolation=ENCODINGS).best()
    if match is None:
        raise FormatError("The file is not text in a known encoding. Save it as UTF-8.")
    return str(match)
