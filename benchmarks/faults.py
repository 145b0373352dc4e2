"""Uploads through crashes, a database restart and a full disk. Is every acknowledged task there?

    python -m benchmarks.faults [--kills 20]

It needs PostgreSQL's programs, and root to mount the small disk that it fills.
"""

import asyncio
import os
import random
import signal
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import NamedTuple

from benchmarks.load_client import Tally
from benchmarks.load_participant import TUNES, SimulatedParticipant, simulated_take
from benchmarks.load_stage import Audit, audit_once_scored, crowd, drive, study_server
from tests.servers import Server, wait_until
from tests.services import Postgres, small_disk

UPLOADERS = 8
PAUSE_SECONDS = 0.02
UPLOADS_BETWEEN_FAULTS = 30
DISK_MEGABYTES = 64

Fault = Callable[[Tally], None]


class Outcome(NamedTuple):
    audit: Audit
    failures: dict[str, int]  # What the devices met, and tried again after.


def upload_through(server: Server, faults: list[Fault]) -> Outcome:
    tally = Tally()

    def cause_faults() -> None:
        for fault in faults:
            _wait_for_uploads(tally)
            fault(tally)
        _wait_for_uploads(tally)

    async def keep_uploading(person: SimulatedParticipant, until: asyncio.Future[None]) -> None:
        while not until.done():
            await person.upload(simulated_take(random.choice(list(TUNES))))
            await asyncio.sleep(random.uniform(0, PAUSE_SECONDS))
        person.client.close()

    async def run() -> None:
        people = await crowd(UPLOADERS, [server.port], tally)
        trouble = asyncio.create_task(asyncio.to_thread(cause_faults))
        await asyncio.gather(trouble, *(keep_uploading(person, trouble) for person in people))

    drive(run())
    return Outcome(audit_once_scored(server, tally), dict(tally.failures))


def _wait_for_uploads(tally: Tally) -> None:
    enough = len(tally.acknowledged) + UPLOADS_BETWEEN_FAULTS
    wait_until(lambda: len(tally.acknowledged) >= enough)


def kill_server(server: Server, _: Tally) -> None:
    server.stop()
    server.start()


def kill_children(server: Server, _: Tally) -> None:
    """The workers, the scorer and the indexer, which the master then replaces."""
    children = subprocess.check_output(["pgrep", "-P", str(server.process.pid)])
    for child in children.split():
        with suppress(ProcessLookupError):
            os.kill(int(child), signal.SIGKILL)


def crash_database(postgres: Postgres, tally: Tally) -> None:
    refusals = tally.failures["status 503"]
    postgres.stop()
    wait_until(lambda: tally.failures["status 503"] > refusals + UPLOADERS)
    postgres.start()


def fill_disk(disk: Path, tally: Tally) -> None:
    refusals = tally.failures["status 503"]
    with tempfile.TemporaryFile(dir=disk, buffering=0) as filler:
        with suppress(OSError):
            while True:
                filler.write(bytes(2**16))
        wait_until(lambda: tally.failures["status 503"] > refusals + UPLOADERS)
        time.sleep(1)


def kills(folder: Path, count: int, database_url: str = "") -> Outcome:
    with study_server(folder, DATABASE_URL=database_url) as server:
        faults: list[Fault] = [partial(kill_children, server), partial(kill_server, server)]
        return upload_through(server, faults * count)


def database_crashes(folder: Path, count: int, postgres: Postgres) -> Outcome:
    with study_server(folder, DATABASE_URL=postgres.new_database()) as server:
        return upload_through(server, [partial(crash_database, postgres)] * count)


def full_disks(folder: Path, count: int) -> Outcome:
    with small_disk(folder, DISK_MEGABYTES) as disk, study_server(disk) as server:
        return upload_through(server, [partial(fill_disk, disk)] * count)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--kills", type=int, default=20, help="Of the workers, and of the server.")
    count = parser.parse_args().kills
    with tempfile.TemporaryDirectory(prefix="qbt-faults-") as name, Postgres() as postgres:
        folder = Path(name)
        runs = {
            "kill -9, SQLite": partial(kills, folder / "a", count),
            "kill -9, PostgreSQL": partial(kills, folder / "b", count, postgres.new_database()),
            "PostgreSQL stopped dead": partial(database_crashes, folder / "c", 5, postgres),
            "Full disk, SQLite": partial(full_disks, folder / "d", 3),
        }
        faulty = 0
        for title, run in runs.items():
            audit, failures = run()
            print(f"{title}: {audit}, after {failures}", flush=True)
            faulty += audit.lost + audit.doubled + audit.unscored
    sys.exit(1 if faulty else 0)


if __name__ == "__main__":
    main()
