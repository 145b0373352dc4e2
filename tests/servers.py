"""A real `qbt serve` in a child process, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self, TypeVar

PROJECT = Path(__file__).parent.parent
QBT = [sys.executable, str(PROJECT / "manage.py")]
START_SECONDS = 300  # The first start compiles the kernels.

Result = TypeVar("Result")


def free_port() -> int:
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition: Callable[[], Result], seconds: float = 60) -> Result:
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds."
        time.sleep(0.05)
    return result


class Service:
    """A program that listens on loopback, and keeps its port and data across `stop` and `start`."""

    command: list[str]

    def __init__(self, folder: Path, env: dict[str, str]) -> None:
        self.folder = Path(folder)
        self.folder.mkdir(parents=True, exist_ok=True)
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.env = os.environ | env
        self.log = self.folder / f"server-{self.port}.log"
        self.popen_options: dict[str, Any] = {}

    def start(self) -> Self:
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                self.command,
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
                **self.popen_options,
            )
        wait_until(self._started, START_SECONDS)
        return self

    def stop(self) -> None:
        """Kill the process and all its children at once."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def ready(self) -> bool:
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def _started(self) -> bool:
        assert self.process.poll() is None, self.log.read_text()
        return self.ready()

    def __enter__(self) -> Self:
        return self.start()

    def __exit__(self, *_: object) -> None:
        self.stop()


class Server(Service):
    """`options` are for `qbt serve`, and `env` adds to the environment.

    Without a DATABASE_URL among them, it has an SQLite database of its own.
    """

    def __init__(self, data_dir: Path, *options: str, **env: str) -> None:
        own = {"QBT_DATA_DIR": str(data_dir), "QBT_RATE_LIMITS": "off", "DATABASE_URL": ""}
        super().__init__(data_dir, own | env)
        self.command = [*QBT, "serve", "--port", str(self.port), *options]

    def qbt(self, *arguments: object) -> str:
        """Run a command on this server's data, and return what it prints."""
        done = self.try_qbt(*arguments)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def try_qbt(self, *arguments: object) -> subprocess.CompletedProcess[str]:
        command = [*QBT, *map(str, arguments)]
        return subprocess.run(command, env=self.env, capture_output=True, text=True)
