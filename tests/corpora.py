"""Things that some tests need and a fresh clone lacks: research corpora, a browser, servers."""

import os
from pathlib import Path

import pytest

CORPORA = Path(os.environ.get("QBT_CORPORA", Path(__file__).parent.parent / "corpora"))


def unavailable(reason):
    """Skip the test, except in CI, where everything must run."""
    (pytest.fail if os.environ.get("CI") else pytest.skip)(reason)


def corpus(name):
    if not (CORPORA / name).exists():
        unavailable(f"The {name} corpus is absent: set QBT_CORPORA to the folder that holds it.")
    return CORPORA / name
