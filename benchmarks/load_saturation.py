"""Acknowledged uploads per second at saturation, beside a stock DRF ModelViewSet.

    python -m benchmarks.load_saturation [--database postgres]

Both get the same simulated takes over the same number of connections, in alternate rounds.
"""

import asyncio
import json
import os
import statistics
import subprocess
import sys
import time
from argparse import ArgumentParser
from pathlib import Path

from benchmarks.load_client import Client, Tally
from benchmarks.load_participant import CONDITIONS, SimulatedParticipant, take_for
from benchmarks.load_stage import (
    add_database_option,
    audit_once_scored,
    crowd,
    scratch,
    study_server,
)
from tests.servers import PROJECT, Server, Service

CONNECTIONS = 32
ROUNDS = 3


class Baseline(Service):
    def __init__(self, folder: Path, database_url: str, threads: int) -> None:
        super().__init__(folder, {"DATABASE_URL": database_url})
        self.popen_options = {"cwd": PROJECT}
        module = "benchmarks.load_baseline"
        subprocess.run([sys.executable, "-m", module], env=self.env, cwd=PROJECT, check=True)
        self.command = [
            *(sys.executable, "-m", "gunicorn", module, "--preload", "--no-control-socket"),
            *(f"--bind=127.0.0.1:{self.port}", f"--workers={min(os.cpu_count() or 1, 4)}"),
            *("--worker-class=gthread", f"--threads={threads}", "--keep-alive=5"),
        ]


async def uploads_per_second(port: int, uploads: list[tuple[str, bytes]]) -> float:
    waiting, tally = iter(uploads), Tally()

    async def send_all() -> None:
        client = Client([port], tally)
        for client.authorization, body in waiting:
            await client.send("upload", "POST", "/api/v1/tasks", body)
        client.close()

    started = time.perf_counter()
    await asyncio.gather(*(send_all() for _ in range(CONNECTIONS)))
    assert not tally.failures, tally.failures
    return len(uploads) / (time.perf_counter() - started)


def takes_of(people: list[SimulatedParticipant], tally: Tally) -> list[tuple[str, bytes]]:
    """Every take of the trials that these people hold, each with its sender's token."""
    uploads = []
    for person in people:
        for take in (take_for(trial, step) for trial in person.trials for step in CONDITIONS):
            tally.acknowledged[take["upload_id"]] = take["tap_data"]
            uploads.append((person.client.authorization, json.dumps(take).encode()))
    return uploads


async def compare(server: Server, baseline: Baseline, participants: int) -> None:
    tally = Tally()
    people = await crowd(participants, [server.port], tally)
    ours, stock = [], []
    for number in range(ROUNDS):
        uploads = takes_of(people[number::ROUNDS], tally)
        stock.append(await uploads_per_second(baseline.port, uploads))
        ours.append(await uploads_per_second(server.port, uploads))
        # The scorer finishes first, so as not to slow the baseline's next round.
        result = audit_once_scored(server, tally)
        print(f"{len(uploads):,} uploads: qbtserver {ours[-1]:.0f}/s, baseline {stock[-1]:.0f}/s")
    ratio = statistics.median(ours) / statistics.median(stock)
    print(f"Ratio of medians: {ratio:.2f}. {result}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--participants", type=int, default=600, help="Each sends 16 takes.")
    parser.add_argument("--baseline-threads", type=int, default=4)
    options = parser.parse_args()
    with (
        scratch(options.database) as (folder, database_url),
        study_server(folder, DATABASE_URL=database_url("qbt")) as server,
        Baseline(folder, database_url("baseline"), options.baseline_threads) as baseline,
    ):
        asyncio.run(compare(server, baseline, options.participants))


if __name__ == "__main__":
    main()
