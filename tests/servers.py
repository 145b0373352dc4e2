"""A real `qbt serve` in a child process, for tests and benchmarks."""

import os
import signal
import socket
import subprocess
import sys
import time
from contextlib import suppress
from pathlib import Path

QBT = [sys.executable, str(Path(__file__).parent.parent / "manage.py")]
START_SECONDS = 300  # The first start compiles the kernels.


def free_port():
    with socket.socket() as probe:
        probe.bind(("127.0.0.1", 0))
        return probe.getsockname()[1]


def wait_until(condition, seconds=60):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        assert time.monotonic() < deadline, f"Still waiting after {seconds} seconds."
        time.sleep(0.05)
    return result


class Server:
    """Keeps its port and data across `stop` and `start`. `env` adds to the environment."""

    def __init__(self, data_dir, *options, **env):
        self.port = free_port()
        self.url = f"http://127.0.0.1:{self.port}"
        self.options = options
        self.env = os.environ | {"QBT_DATA_DIR": str(data_dir), "QBT_RATE_LIMITS": "off"} | env
        self.log = Path(data_dir) / f"server-{self.port}.log"
        self.log.parent.mkdir(parents=True, exist_ok=True)
        self.process = None

    def qbt(self, *arguments):
        """Run a command on this server's data, and return what it prints."""
        command = [*QBT, *map(str, arguments)]
        done = subprocess.run(command, env=self.env, capture_output=True, text=True)
        assert done.returncode == 0, done.stderr
        return done.stdout

    def start(self):
        with self.log.open("a") as log:
            self.process = subprocess.Popen(
                [*QBT, "serve", "--port", str(self.port), *self.options],
                env=self.env,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )
        wait_until(self._listening, START_SECONDS)
        return self

    def stop(self):
        """Kill the master and all its children at once, as a power cut would."""
        with suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def _listening(self):
        assert self.process.poll() is None, self.log.read_text()
        with socket.socket() as probe:
            return probe.connect_ex(("127.0.0.1", self.port)) == 0

    def __enter__(self):
        return self.start()

    def __exit__(self, *_):
        self.stop()
