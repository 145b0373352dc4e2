"""How soon the home page and a study can be used on a phone with a slow network.

    python -m benchmarks.pages [--chromium PATH]

Chromium adds 300 ms to each request and carries 1.6 Mbit/s. It speaks HTTP/1.1 to `qbt serve`.
"""

import argparse
import shutil
import statistics
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from typing import NamedTuple

from playwright.sync_api import Page, Request, sync_playwright

from tests.browser.touch import PHONE
from tests.servers import Server

NETWORK = {
    "offline": False,
    "latency": 300,
    "downloadThroughput": 200_000,
    "uploadThroughput": 90_000,
}
READING_MS = 4000  # Spent on the consent form.
ROUNDS = 3


class Load(NamedTuple):
    seconds: float
    requests: int
    kilobytes: float


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--chromium", default=shutil.which("chromium"))
    chromium = parser.parse_args().chromium
    loads = defaultdict(list)
    with (
        tempfile.TemporaryDirectory() as scratch,
        Server(Path(scratch), "--demo") as server,
        sync_playwright() as playwright,
    ):
        server.qbt("create_study", "timed")
        browser = playwright.chromium.launch(executable_path=chromium)
        for _ in range(ROUNDS):
            for visit in (visit_home, visit_study):
                with browser.new_page(**PHONE) as page:
                    session = page.context.new_cdp_session(page)
                    session.send("Network.enable")
                    session.send("Network.emulateNetworkConditions", NETWORK)
                    for name, load in visit(page, server.url):
                        loads[name].append(load)
    for name, rounds in loads.items():
        seconds, requests, kilobytes = map(statistics.median, zip(*rounds, strict=True))
        print(f"{name:24} {seconds:4.1f} s {requests:3} requests {kilobytes:4.0f} kB")


def visit_home(page: Page, url: str) -> Iterator[tuple[str, Load]]:
    yield "home page", measure(page, partial(page.goto, url, wait_until="commit"), ".pad canvas")


def visit_study(page: Page, url: str) -> Iterator[tuple[str, Load]]:
    agree, first_step = "[data-action=agree]", "[data-action=play]"
    arrive = partial(page.goto, f"{url}/s/timed/", wait_until="commit")
    yield "consent form", measure(page, arrive, agree)
    page.tap("h1")  # As when scrolling.
    page.wait_for_timeout(READING_MS)
    page.check("[name=consent]")
    yield "from consent to step 1", measure(page, partial(page.click, agree), first_step)
    page.wait_for_load_state("networkidle")
    yield "reload", measure(page, partial(page.reload, wait_until="commit"), first_step)


def measure(page: Page, act: Callable[[], object], awaited: str) -> Load:
    """From the action until the page holds the `awaited` element."""
    finished: list[Request] = []

    def count(request: Request) -> None:
        finished.append(request)

    page.on("requestfinished", count)
    started = time.perf_counter()
    act()
    page.wait_for_function("selector => document.querySelector(selector)", arg=awaited)
    seconds = time.perf_counter() - started
    page.remove_listener("requestfinished", count)
    sizes = [request.sizes() for request in finished]
    sent = sum(size["responseHeadersSize"] + size["responseBodySize"] for size in sizes)
    return Load(seconds, len(sizes), sent / 1000)


if __name__ == "__main__":
    main()
