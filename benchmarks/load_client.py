"""A lean HTTP client for loopback, so that the driver leaves the processor to the server."""

import asyncio
import json
import time
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

TIMEOUT_SECONDS = 60
# Shorter than the server's, as a proxy's is.
KEEP_ALIVE_SECONDS = 3
READ_AHEAD_BYTES = 2**22  # A whole clip.
CONNECTION_ERRORS = (OSError, asyncio.IncompleteReadError)


@dataclass
class Tally:
    seconds: defaultdict[str, list[float]] = field(default_factory=lambda: defaultdict(list))
    failures: Counter[str] = field(default_factory=Counter)
    acknowledged: dict[str, list[float]] = field(default_factory=dict)  # Upload id: press times.


class Client:
    """One device. Given several ports, it takes them in turn, as a load balancer would."""

    def __init__(self, ports: list[int], tally: Tally, authorization: str = "") -> None:
        self.ports, self.tally, self.authorization = list(ports), tally, authorization
        self._streams: tuple[asyncio.StreamReader, asyncio.StreamWriter] | None = None
        self._last_used = 0.0

    async def send(self, kind: str, method: str, path: str, body: Any = None) -> bytes:
        """Try until the server accepts it, as the page's outbox does. Each failure is counted."""
        content = (
            b"" if body is None else body if type(body) is bytes else json.dumps(body).encode()
        )
        started = time.perf_counter()
        while time.perf_counter() - started < TIMEOUT_SECONDS:
            try:
                async with asyncio.timeout(TIMEOUT_SECONDS):
                    status, reply = await self._exchange(method, path, content)
            except CONNECTION_ERRORS:
                self.close()
                self.tally.failures["no connection"] += 1
            else:
                if status < 300:
                    self.tally.seconds[kind].append(time.perf_counter() - started)
                    return reply
                self.tally.failures[f"status {status}"] += 1
                if status != 503:
                    raise RuntimeError(f"{method} {path} got {status}: {reply[:300]!r}")
            await asyncio.sleep(0.2)
        raise TimeoutError(f"{method} {path} was never accepted.")

    def close(self) -> None:
        if self._streams:
            self._streams[1].close()
        self._streams = None

    async def _exchange(self, method: str, path: str, content: bytes) -> tuple[int, bytes]:
        if len(self.ports) > 1 or time.monotonic() - self._last_used > KEEP_ALIVE_SECONDS:
            self.close()
        if self._streams is None:
            self.ports.append(self.ports.pop(0))
            self._streams = await asyncio.open_connection(
                "127.0.0.1", self.ports[0], limit=READ_AHEAD_BYTES
            )
        reader, writer = self._streams
        head = (
            f"{method} {path} HTTP/1.1\r\nHost: localhost\r\nAccept-Encoding: identity\r\n"
            f"Authorization: {self.authorization}\r\nContent-Type: application/json\r\n"
            f"Content-Length: {len(content)}\r\n\r\n"
        )
        writer.write(head.encode() + content)
        status_line, *lines = (await reader.readuntil(b"\r\n\r\n")).decode().lower().splitlines()
        headers = dict(line.split(": ", 1) for line in lines if line)
        if "transfer-encoding" in headers:
            reply = await _read_chunks(reader)
        else:
            reply = await reader.readexactly(int(headers.get("content-length", 0)))
        self._last_used = time.monotonic()
        if headers.get("connection") == "close":
            self.close()
        return int(status_line.split()[1]), reply


async def _read_chunks(reader: asyncio.StreamReader) -> bytes:
    chunks = []
    while size := int(await reader.readuntil(b"\r\n"), 16):
        chunks.append((await reader.readexactly(size + 2))[:-2])
    await reader.readexactly(2)
    return b"".join(chunks)
