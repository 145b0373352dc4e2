"""Loops that run in processes of their own, so that they never hold a request's interpreter."""

import logging
import os
import signal
import time
from collections.abc import Callable, Iterable
from contextlib import suppress
from typing import NoReturn, Protocol

from django.db import Error, connection

IDLE_SECONDS = 0.4
RETRY_SECONDS = 2
NICENESS = 10

log = logging.getLogger(__name__)


class Job(Protocol):
    def step(self) -> bool:
        """Do a short piece of work, and say whether there may be more."""


class BackgroundProcess:
    """A job in a child of gunicorn's master, which reaps it and calls `keep_alive` each second."""

    def __init__(self, make_job: Callable[[], Job]) -> None:
        self._make_job = make_job
        self._pid: int | None = None

    def keep_alive(self, inherited_sockets: Iterable[int]) -> None:
        if self._signal(0):
            return
        master = os.getpid()
        self._pid = os.fork()
        if self._pid == 0:
            self._become_job(master, inherited_sockets)

    def stop(self) -> None:
        self._signal(signal.SIGKILL)

    def _signal(self, number: int) -> bool:
        with suppress(ProcessLookupError):
            if self._pid is not None:
                os.kill(self._pid, number)
                return True
        return False

    def _become_job(self, master: int, inherited_sockets: Iterable[int]) -> NoReturn:
        try:
            for number in (signal.SIGINT, signal.SIGTERM, signal.SIGQUIT, signal.SIGCHLD):
                signal.signal(number, signal.SIG_DFL)
            for descriptor in inherited_sockets:
                os.close(descriptor)
            os.nice(NICENESS)
            self._run_while_child_of(master)
        except Exception:
            log.exception("%s failed, and will be started again.", self._make_job.__name__)
            time.sleep(RETRY_SECONDS)
        finally:
            # Never return into the master's own loop.
            os._exit(0)

    def _run_while_child_of(self, master: int) -> None:
        job = self._make_job()
        while os.getppid() == master:
            try:
                if not job.step():
                    time.sleep(IDLE_SECONDS)
            except (Error, OSError) as error:
                log.warning("%s will try again: %s", self._make_job.__name__, error)
                connection.close()
                time.sleep(RETRY_SECONDS)
