"""Time and peak memory of moving a simulated study to a new server, on SQLite.

    python -m benchmarks.import_dataset [--tasks 50000] [--ways import backup dumpdata]

Each figure is of a whole `qbt` process, and each new server has its tables already. Django's
`dumpdata` and `loaddata` move only the collection app, and check no take.
"""

import argparse
import shutil
from pathlib import Path
from tempfile import TemporaryDirectory

from benchmarks.exports import QBT, run, seeded

# The command that saves, the one that loads, and the name of what passes between them.
WAYS = {
    "import": (["export"], ["import_dataset"], "export"),
    "backup": (["backup"], ["restore"], "backup.zip"),
    "dumpdata": (
        ["dumpdata", "collection", "--format=jsonl", "--output"],
        ["loaddata"],
        "dump.jsonl",
    ),
}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, default=50_000)
    parser.add_argument("--ways", nargs="+", choices=WAYS, default=list(WAYS))
    options = parser.parse_args()
    with TemporaryDirectory() as scratch:
        old, new = seeded(Path(scratch, "old"), options.tasks), Path(scratch, "new")
        for save, load, name in (WAYS[way] for way in options.ways):
            run([*QBT, "migrate"], new)
            for arguments, data in ((save, old), (load, new)):
                cost = run([*QBT, *arguments, str(Path(scratch, name))], data)
                print(f"{arguments[0]:16}{cost.seconds:7.1f} s{cost.megabytes:6.0f} MB", flush=True)
            shutil.rmtree(new)


if __name__ == "__main__":
    main()
