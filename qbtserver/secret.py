"""The secret key that a server makes for itself when it is given none."""

import os
import secrets
import tempfile
from contextlib import suppress
from functools import cache
from pathlib import Path


def secret_key_path(data_dir: Path) -> Path:
    return data_dir / "secret_key"


@cache
def stored_secret_key(data_dir: Path) -> str:
    path = secret_key_path(data_dir)
    if not path.exists():
        _write_unless_present(path, secrets.token_urlsafe(50))
    return path.read_text().strip()


def replace_secret_key(data_dir: Path, key: str) -> None:
    path = secret_key_path(data_dir)
    path.unlink(missing_ok=True)
    _write_unless_present(path, key)


def _write_unless_present(path: Path, key: str) -> None:
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with tempfile.NamedTemporaryFile("w", dir=path.parent) as draft:
        draft.write(key)
        draft.flush()
        os.fsync(draft.fileno())
        # A link never replaces a file, so processes that start together agree on one key.
        with suppress(FileExistsError):
            path.hardlink_to(draft.name)
