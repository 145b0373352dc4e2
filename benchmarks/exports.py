"""Time and memory of each export on a simulated study, and of `dumpdata` on the same rows.

    python -m benchmarks.exports [--tasks 50000 500000] [--formats csv sqlite zip ...]

Each figure is of a whole `qbt` process. `zip` is the CSV export as the API streams it. Extra memory
is the peak, less that of the same export from an empty server.
"""

import argparse
import os
import shutil
import subprocess
import sys
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

PROJECT = Path(__file__).parent.parent
QBT = [sys.executable, str(PROJECT / "manage.py")]
STREAM_ZIP = """
from qbtserver.console.exports import FORMATS, Export, Selection
for chunk in Export(FORMATS["{}"], Selection()).zip(): pass
"""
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
    out = data / "out"
    out.mkdir()
    if name == "dumpdata":
        arguments = ["dumpdata", *DUMPED, "--output", str(out / "dump.json")]
    elif name.endswith("zip"):
        arguments = ["shell", "--command", STREAM_ZIP.format(name[:-4] or "csv")]
    else:
        arguments = ["export", str(out), "--format", name]
    cost = run([*QBT, *arguments], data)
    shutil.rmtree(out)
    return cost


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[50_000, 500_000])
    parser.add_argument(
        "--formats",
        nargs="+",
        default=["csv", "sqlite", "zip"],
        help="Any export's name; NAME.zip streams it as the API does.",
    )
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        empty = Path(scratch, "empty")
        run([*QBT, "migrate"], empty)
        idle = {name: measure(name, empty) for name in ("dumpdata", *options.formats)}
        print(f"{'tasks':>8} {'export':<10} {'seconds':>8} {'CPU s':>8} {'µs/task':>8} extra MB")
        for tasks in options.tasks:
            data = Path(scratch, str(tasks))
            shutil.copytree(empty, data)
            run([sys.executable, "-m", "benchmarks.seeding", str(tasks)], data)
            # dumpdata takes minutes at the larger size.
            peers = ["dumpdata"] if tasks == min(options.tasks) else []
            costs = {}
            for name in (*peers, *options.formats):
                cost = costs[name] = measure(name, data)
                each = (cost.seconds - idle[name].seconds) / tasks * 1e6
                extra = cost.megabytes - idle[name].megabytes
                print(
                    f"{tasks:>8} {name:<10} {cost.seconds:>8.1f} {cost.cpu_seconds:>8.1f}"
                    f" {each:>8.0f} {extra:>8.0f}",
                    flush=True,
                )
            if peers and "csv" in costs:
                ratio = costs["dumpdata"].seconds / costs["csv"].seconds
                print(f"CSV is {ratio:.1f} times as fast as dumpdata.")
            shutil.rmtree(data)


if __name__ == "__main__":
    main()
