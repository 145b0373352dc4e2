"""gunicorn, configured in code, with the scorer and the indexer under the same master."""

import gc
from collections.abc import Callable
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from qbtserver.serving.background import BackgroundProcess
from retrieval.engine import warm_up
from retrieval.indexer import Indexer
from retrieval.scorer import Scorer

THREADS = 8


class Server(BaseApplication):
    def __init__(self, bind: str, workers: int, when_ready: Callable[[int], None]) -> None:
        self._settings = {
            "bind": bind,
            "workers": workers,
            # Sync workers would cut a long export off at the timeout.
            "worker_class": "gthread",
            "threads": THREADS,
            "preload_app": True,
            "control_socket_disable": True,
            "loglevel": "warning",
            "when_ready": lambda master: when_ready(master.LISTENERS[0].getsockname()[1]),
        }
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        """Runs once, before the fork, so that no request waits for an import or the compiler."""
        from qbtserver.wsgi import application

        get_resolver().reverse_dict  # noqa: B018 (imports every view)
        warm_up()
        connections.close_all()
        gc.freeze()
        return application

    def run(self) -> None:
        Master(self).run()


class Master(Arbiter):
    def __init__(self, server: Server) -> None:
        self._background = [BackgroundProcess(Scorer), BackgroundProcess(Indexer)]
        super().__init__(server)

    def manage_workers(self) -> None:
        super().manage_workers()
        for process in self._background:
            process.keep_alive([listener.fileno() for listener in self.LISTENERS])

    def stop(self, *args: Any, **kwargs: Any) -> None:
        for process in self._background:
            process.stop()
        super().stop(*args, **kwargs)
