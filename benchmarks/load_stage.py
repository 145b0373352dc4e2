"""What the load and fault runs share: a server with a study, a crowd, and the audit afterwards."""

import asyncio
import json
import tempfile
from argparse import ArgumentParser
from collections import Counter
from collections.abc import Callable, Coroutine, Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from benchmarks.load_client import Client, Tally
from benchmarks.load_participant import SimulatedParticipant
from tests.servers import Server
from tests.services import Postgres

STUDY = "load"
JOINING_AT_ONCE = 4

STORED_TASKS = """
import json
print(json.dumps(list(Task.objects.values_list("upload_id", "tap_data", "score__rank"))))
"""


Result = TypeVar("Result")


class Audit(NamedTuple):
    acknowledged: int
    lost: int  # Acknowledged, but missing or with other taps.
    doubled: int
    unscored: int


def add_database_option(parser: ArgumentParser) -> None:
    parser.add_argument("--database", choices=["sqlite", "postgres"], default="sqlite")


@contextmanager
def scratch(database: str) -> Iterator[tuple[Path, Callable[[str], str]]]:
    """A throwaway folder, and a function from a name to the URL of an empty database."""
    with ExitStack() as stack:
        folder = Path(stack.enter_context(tempfile.TemporaryDirectory(prefix="qbt-load-")))
        if database == "sqlite":
            yield folder, lambda name: f"sqlite:///{folder / name}.sqlite3"
        else:
            postgres = stack.enter_context(Postgres())
            yield folder, lambda name: postgres.new_database()


@contextmanager
def study_server(folder: Path, **env: str) -> Iterator[Server]:
    """Serving a study of the demo songs, with the paper's protocol."""
    with Server(folder, "--demo", **env) as server:
        server.qbt("create_study", STUDY)
        yield server


def drive(work: Coroutine[Any, Any, Result]) -> Result:
    """`asyncio.run`, on a thread of its own: after a browser test, the main one has a loop."""
    with ThreadPoolExecutor(1) as thread:
        return thread.submit(asyncio.run, work).result()


async def crowd(count: int, ports: list[int], tally: Tally) -> list[SimulatedParticipant]:
    """Participants who have joined the study, and are at their first song."""
    people = [SimulatedParticipant(Client(ports, tally)) for _ in range(count)]
    door = asyncio.Semaphore(JOINING_AT_ONCE)

    async def join(person: SimulatedParticipant) -> None:
        async with door:
            await person.join(STUDY)
            person.client.close()

    await asyncio.gather(*map(join, people))
    return people


def audit(server: Server, tally: Tally) -> Audit:
    """Compare what the server acknowledged with what its database holds."""
    rows = json.loads(server.qbt("shell", "--verbosity=0", "-c", STORED_TASKS))
    taps = {upload_id: presses for upload_id, presses, _ in rows}
    # Every simulated take differs, so the same taps twice are one take stored twice.
    copies = Counter(tuple(presses) for _, presses, _ in rows)
    return Audit(
        acknowledged=len(tally.acknowledged),
        lost=sum(taps.get(key) != presses for key, presses in tally.acknowledged.items()),
        doubled=copies.total() - len(copies),
        unscored=sum(rank is None for _, _, rank in rows),
    )


def audit_once_scored(server: Server, tally: Tally, tries: int = 30) -> Audit:
    for _ in range(tries):
        if not (result := audit(server, tally)).unscored:
            break
    return result
