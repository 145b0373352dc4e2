"""Time each request of a participant's session, and the other public ones, through gunicorn.

    python -m benchmarks.session [--tasks N ...]

One person at a time joins a simulated study that already holds so many tasks.
"""

import asyncio
import statistics
import subprocess
import sys
from argparse import ArgumentParser

from benchmarks.load_client import Client, Tally
from benchmarks.load_participant import SimulatedParticipant, simulated_take
from benchmarks.load_stage import scratch
from benchmarks.seeding import TAPPED
from tests.servers import PROJECT, Server

PEOPLE = 9
PAGES = {
    "home page": "/",
    "study page": f"/s/{TAPPED}/",
    "health": "/healthz",
    "API schema": "/api/schema",
    "API docs": "/api/docs",
    "sound check": "/api/v1/session/sound-check/3",
    "practice clip": "/api/v1/session/practice/1",
    "private link": "/api/v1/session/private-link?origin=http://localhost",
    "own tasks": "/api/v1/tasks",
}


async def take_part(client: Client) -> None:
    person = SimulatedParticipant(client)
    await person.join(TAPPED)
    for name, path in PAGES.items():
        await client.send(name, "GET", path)
    while person.trials:
        trial = person.trials[0]
        take = {"song_title": trial["song"]["title"], "trial": trial["position"]}
        for with_music in (0, 1):
            body = simulated_take("Happy Birthday", with_music) | take
            await person.upload(body)
        await client.send("upload, again", "POST", "/api/v1/tasks", body)
        await person.take_step("helpfulness", trial["first_step"])
        await person.take_step("listen", trial["first_step"])
        await person.leave_trial()
    await client.send("results", "GET", "/api/v1/results")
    await client.send("withdrawal", "DELETE", "/api/v1/session")
    client.close()


def measure(tasks: int) -> None:
    with scratch("sqlite") as (folder, _):
        server, tally = Server(folder), Tally()
        seed = [sys.executable, "-m", "benchmarks.seeding", str(tasks)]
        subprocess.run(seed, env=server.env, cwd=PROJECT, check=True)
        server.qbt("shell", "-c", "Study.objects.update(show_results=True)")
        with server:
            for _person in range(PEOPLE):
                asyncio.run(take_part(Client([server.port], tally)))
    print(f"\n{tasks:,} simulated tasks\n{'request':16}{'median ms':>10}{'slowest ms':>11}")
    for name, seconds in tally.seconds.items():
        print(f"{name:16}{1000 * statistics.median(seconds):10.1f}{1000 * max(seconds):11.1f}")


def main() -> None:
    parser = ArgumentParser(description=__doc__)
    parser.add_argument("--tasks", type=int, nargs="+", default=[3_000, 500_000])
    for tasks in parser.parse_args().tasks:
        measure(tasks)


if __name__ == "__main__":
    main()
