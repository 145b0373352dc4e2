"""Working through many queries on every core. It needs no Django."""

import os
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from tqdm import tqdm

MOST_THREADS = 8

Item = TypeVar("Item")
Result = TypeVar("Result")


def map_with_progress(
    work: Callable[[Item], Result], items: Sequence[Item], label: str
) -> list[Result]:
    """Threads suffice, since the pitch tracker and the kernels release the interpreter's lock."""
    with ThreadPoolExecutor(min(os.cpu_count() or 1, MOST_THREADS)) as pool:
        results = pool.map(work, items)
        return list(tqdm(results, label, len(items), leave=False, disable=None, delay=1))
