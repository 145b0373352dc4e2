"""The real settings, on a throwaway data folder."""

import atexit
import os
import shutil
import tempfile

os.environ["QBT_DATA_DIR"] = tempfile.mkdtemp(prefix="qbt-test-")
atexit.register(shutil.rmtree, os.environ["QBT_DATA_DIR"], ignore_errors=True)

from qbtserver.settings import *  # noqa: E402, F403
from qbtserver.settings import DATA_DIR, DATABASES  # noqa: E402

PASSWORD_HASHERS = ["django.contrib.auth.hashers.MD5PasswordHasher"]
# Each test client would otherwise read every static file before its first request.
WHITENOISE_AUTOREFRESH = True
# Counts would carry over from test to test. The tests of the limits turn them on again.
RATE_LIMITS = {}

if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    # A file rather than memory, so that a real server can be started on it.
    DATABASES["default"]["TEST"] = {"NAME": str(DATA_DIR / "qbt.sqlite3")}
