import os
import shutil

import pytest
from playwright.sync_api import expect

from tests.browser.touch import PHONE
from tests.corpora import unavailable

BROWSERS = ("chromium", "chromium-browser", "google-chrome")
QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-quic"]

expect.set_options(timeout=30_000)


@pytest.fixture(scope="session")
def browser_type_launch_args():
    found = os.environ.get("QBT_CHROMIUM") or next(filter(None, map(shutil.which, BROWSERS)), None)
    if found is None:
        unavailable("No browser: install Chromium, or set QBT_CHROMIUM to its path.")
    return {"executable_path": found, "args": QUIET}


@pytest.fixture
def phone(new_context):
    """A page on a phone's screen, with touch input. The `page` fixture is a laptop's."""
    return new_context(**PHONE).new_page()


@pytest.fixture
def launch(browser_type, browser_type_launch_args):
    """Opens a phone's page in a browser of its own, started with further flags."""
    browsers = []

    def open_page(*flags):
        args = [*browser_type_launch_args["args"], *flags]
        browsers.append(browser_type.launch(**browser_type_launch_args | {"args": args}))
        return browsers[-1].new_page(**PHONE)

    yield open_page
    for browser in browsers:
        browser.close()
