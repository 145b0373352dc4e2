"""A busy day: many participants at once, with searches and exports going on around them.

python -m benchmarks.load [--database postgres]

"""

import asyncio
import gc
import random
import sys
from argparse import ArgumentParser, Namespace
from contextlib import suppress

import numpy as np

from benchmarks.load_client import Client, Tally
from benchmarks.load_participant import TUNES, SimulatedParticipant, simulated_take
from benchmarks.load_stage import (
    STUDY,
    add_database_option,
    audit_once_scored,
    crowd,
    scratch,
    study_server,
)
from tests.servers import Server

SECONDS_PER_TAKE = 20
SECONDS_PER_TRIAL = 2 * SECONDS_PER_TAKE
SEARCHES_PER_SECOND = 10
SECONDS_BETWEEN_EXPORTS = 5

ADMINISTRATORS_TOKEN = """
print(Token.objects.create(user=User.objects.get(is_superuser=True)).key)
"""


async def keep_taking_part(person: SimulatedParticipant) -> None:
    await asyncio.sleep(random.uniform(0, SECONDS_PER_TRIAL))
    while person.trials:
        await person.take_trial(SECONDS_PER_TAKE)


async def keep_searching(client: Client) -> None:
    while True:
        take = simulated_take(random.choice(list(TUNES)))
        query = {"onsets": take["tap_data"], "y": take["tap_y_data"]}
        await client.send("search", "POST", "/api/v1/search", query)
        await asyncio.sleep(random.expovariate(1))


async def keep_exporting(client: Client) -> None:
    while True:
        await client.send("export", "GET", f"/api/v1/studies/{STUDY}/exports/csv")
        await asyncio.sleep(SECONDS_BETWEEN_EXPORTS)


async def run(server: Server, options: Namespace) -> bool:
    tally, ports = Tally(), [server.port]
    token = server.qbt("shell", "--verbosity=0", "-c", ADMINISTRATORS_TOKEN).strip()
    people = await crowd(options.participants, ports, tally)
    # Spread them over their first songs, so that some are always asking for more.
    for number, person in enumerate(people):
        for _ in range(number % 4):
            await person.leave_trial()
        person.client.close()

    async def start_timing() -> None:
        """Only once everyone has begun is the load at its full rate."""
        await asyncio.sleep(SECONDS_PER_TRIAL)
        tally.seconds.clear()

    gc.disable()  # The driver's own pauses would be counted against the server.
    with suppress(TimeoutError):
        async with (
            asyncio.timeout(SECONDS_PER_TRIAL + options.seconds),
            asyncio.TaskGroup() as all_,
        ):
            all_.create_task(start_timing())
            all_.create_task(keep_exporting(Client(ports, tally, f"Token {token}")))
            for _ in range(SEARCHES_PER_SECOND):
                all_.create_task(keep_searching(Client(ports, tally)))
            for person in people:
                all_.create_task(keep_taking_part(person))

    print(f"{'request':10} {'a second':>9} {'median ms':>10} {'p99 ms':>8}")
    for kind, seconds in sorted(tally.seconds.items()):
        median, p99 = np.percentile(seconds, [50, 99]) * 1000
        print(f"{kind:10} {len(seconds) / options.seconds:9.1f} {median:10.1f} {p99:8.1f}")
    result = audit_once_scored(server, tally)
    print(f"Errors: {dict(tally.failures) or 0}. {result}")
    return not (tally.failures or result.lost or result.doubled or result.unscored)


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    add_database_option(parser)
    parser.add_argument("--participants", type=int, default=2000)
    parser.add_argument("--seconds", type=int, default=40, help="Timed, after 40 to build up.")
    options = parser.parse_args()
    with (
        scratch(options.database) as (folder, database_url),
        study_server(folder, DATABASE_URL=database_url("qbt")) as server,
    ):
        sys.exit(0 if asyncio.run(run(server, options)) else 1)


if __name__ == "__main__":
    main()
