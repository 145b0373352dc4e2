"""Time and memory of each export on a simulated study, and of `dumpdata` on the same rows.

    python -m benchmarks.exports [--tasks N ...] [--formats csv onset.zip ...] [--keep DIR]

Each figure is of a whole `qbt` process. `NAME.zip` is that export as the API streams it, and
`voice` is of the smaller voice study. Extra memory is the peak, less that of the same export from a
study of one task.
"""

import argparse
import os
import subprocess
import sys
import time
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

from benchmarks.seeding import SUNG, TAPPED

PROJECT = Path(__file__).parent.parent
QBT = [sys.executable, str(PROJECT / "manage.py")]
STREAM_ZIP = """
from collection.models import Study
from qbtserver.console.exports import FORMATS, Export, Selection
for chunk in Export(FORMATS["{export}"], Selection(Study.objects.get(slug="{slug}"))).zip(): pass
"""
FORMATS = ["dumpdata", "csv", "csv.zip", "sqlite", "excel", "onset", "onset.zip", "taps"]
FORMATS += ["scores", "payments", "voice", "voice.zip"]
# The CSV export holds these and more, so the comparison favours dumpdata.
DUMPED = ["collection.Song", "collection.Participant", "collection.Task"]


class Cost(NamedTuple):
    seconds: float
    cpu_seconds: float
    megabytes: float


def run(command: list[str], data: Path) -> Cost:
    env = os.environ | {"QBT_DATA_DIR": str(data), "DATABASE_URL": ""}
    start = time.perf_counter()
    with subprocess.Popen(command, env=env, cwd=PROJECT, stdout=subprocess.DEVNULL) as process:
        _, status, usage = os.wait4(process.pid, 0)
    if status:
        raise SystemExit(f"Failed: {' '.join(command)}")
    peak = usage.ru_maxrss / (2**20 if sys.platform == "darwin" else 2**10)
    return Cost(time.perf_counter() - start, usage.ru_utime + usage.ru_stime, peak)


def measure(name: str, data: Path) -> Cost:
    export = name.removesuffix(".zip")
    slug = SUNG if export == "voice" else TAPPED
    with TemporaryDirectory() as out:
        if name == "dumpdata":
            arguments = ["dumpdata", *DUMPED, "--output", f"{out}/dump.json"]
        elif name.endswith(".zip"):
            arguments = ["shell", "--command", STREAM_ZIP.format(export=export, slug=slug)]
        else:
            arguments = ["export", out, "--format", export, "--study", slug]
        return run([*QBT, *arguments], data)


def seeded(folder: Path, tasks: int) -> Path:
    data = folder / str(tasks)
    if not data.exists():
        run([sys.executable, "-m", "benchmarks.seeding", str(tasks)], data)
    return data


def main() -> None:
    parser = argparse.ArgumentParser(description="Time the exports.")
    parser.add_argument("--tasks", type=int, nargs="+", default=[3_000, 50_000, 500_000])
    parser.add_argument("--formats", nargs="+", default=FORMATS)
    parser.add_argument("--keep", type=Path, help="keep the seeded databases here, for another run")
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        folder = Path(options.keep or scratch)
        idle = {name: measure(name, seeded(folder, 1)) for name in options.formats}
        print(f"{'tasks':>8} {'export':<10} {'seconds':>8} {'CPU s':>8} extra MB")
        for tasks, name in product(options.tasks, options.formats):
            cost = measure(name, seeded(folder, tasks))
            extra = cost.megabytes - idle[name].megabytes
            times = f"{cost.seconds:>8.1f} {cost.cpu_seconds:>8.1f}"
            print(f"{tasks:>8} {name:<10} {times} {extra:>8.0f}", flush=True)


if __name__ == "__main__":
    main()
