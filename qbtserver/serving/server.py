"""gunicorn, configured in code, with the scorer and the indexer under the same master."""

import gc
import logging
import resource
import socket
import sys
from collections.abc import Callable
from importlib import import_module
from typing import Any

from django.core.handlers.wsgi import WSGIHandler
from django.db import connections
from django.urls import get_resolver
from gunicorn.app.base import BaseApplication
from gunicorn.arbiter import Arbiter

from qbtserver.serving.background import BackgroundProcess
from qbtserver.serving.worker import Worker
from qbtserver.web.logs import without_clients
from retrieval.engine import warm_up
from retrieval.indexer import Indexer
from retrieval.listening import load_audio_libraries
from retrieval.matchers import configured_matcher
from retrieval.scorer import Scorer

MAX_OPEN_FILES = 5000  # For each worker. Most are connections, which wait without a thread.


class Server(BaseApplication):
    def __init__(self, port: socket.socket, workers: int, when_ready: Callable[[], None]) -> None:
        self._settings = {
            "bind": f"fd://{port.detach()}",
            "workers": workers,
            "worker_class": Worker,
            "worker_connections": _allow_open_files(MAX_OPEN_FILES) * 4 // 5,
            "keepalive": 5,
            "graceful_timeout": 8,
            "preload_app": True,
            "control_socket_disable": True,
            # The settings alone decide whether a forwarded header is believed.
            "forwarded_allow_ips": "",
            "loglevel": "warning",
            "when_ready": lambda master: when_ready(),
        }
        logging.getLogger("gunicorn.error").addFilter(without_clients)
        super().__init__()

    def load_config(self) -> None:
        for name, value in self._settings.items():
            self.cfg.set(name, value)

    def load(self) -> WSGIHandler:
        """Runs once, before the fork, so that no request waits for an import or the compiler."""
        from qbtserver.wsgi import application

        get_resolver().reverse_dict  # noqa: B018 (imports every view)
        for name in ("align", "hum"):
            configured_matcher(name)  # A model that cannot be read stops the start.
        warm_up()
        load_audio_libraries()
        import_module("qbtserver.console.analysis.figures")
        connections.close_all()
        gc.freeze()
        # An upload gives up the interpreter at each query. An export must not keep it long.
        sys.setswitchinterval(0.002)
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


def _allow_open_files(wanted: int) -> int:
    """Raise the process's limit as near to this as the system allows, and return it."""
    soft, hard = resource.getrlimit(resource.RLIMIT_NOFILE)
    allowed = wanted if hard == resource.RLIM_INFINITY else min(wanted, hard)
    if allowed > soft:
        resource.setrlimit(resource.RLIMIT_NOFILE, (allowed, hard))
    return allowed
