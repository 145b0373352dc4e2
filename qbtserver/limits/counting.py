"""Counting requests across processes, at almost no cost to callers who stay within bounds.

Each process counts in memory, and adds to the shared count in the database only when a caller has
used another hundredth of their allowance. So a limit is overshot by at most 1% for each process.
"""

import threading
import time
from collections import Counter
from dataclasses import dataclass, field

from django.conf import settings
from django.utils.crypto import salted_hmac

from collection.database import unsynced_transaction
from collection.prepared import execute_each
from qbtserver.models import RequestCount

SHARES = 100
ADD = """
    INSERT INTO request_counts (key, count, expires) VALUES (%s, %s, %s)
    ON CONFLICT (key) DO UPDATE SET count = request_counts.count + excluded.count
    RETURNING count
"""


@dataclass
class Period:
    end: int
    unshared: Counter[str] = field(default_factory=Counter)
    refused: set[str] = field(default_factory=set)
    swept: bool = False  # Whether this process has deleted the counts of earlier periods.


_periods: dict[str, Period] = {}
_lock = threading.Lock()


def seconds_to_wait(scope: str, caller: str) -> int:
    """Count a request. Zero lets it through."""
    if scope not in settings.RATE_LIMITS:
        return 0
    allowance, seconds = settings.RATE_LIMITS[scope]
    share = max(allowance // SHARES, 1)
    now = int(time.time())
    end = now - now % seconds + seconds
    with _lock:
        if scope not in _periods or _periods[scope].end != end:
            _periods[scope] = Period(end)
        period = _periods[scope]
        if caller in period.refused:
            return end - now
        period.unshared[caller] += 1
        if period.unshared[caller] < share:
            return 0
        del period.unshared[caller]
    # The hash changes with the period, so the table cannot link one visit to the next.
    key = salted_hmac(scope, f"{end} {caller}", algorithm="sha256").hexdigest()[:32]
    if _add_to_shared_count(key, share, period, now) <= allowance:
        return 0
    period.refused.add(caller)
    return end - now


def _add_to_shared_count(key: str, share: int, period: Period, now: int) -> int:
    with unsynced_transaction():
        if not period.swept:
            RequestCount.objects.filter(expires__lt=now).delete()
            period.swept = True
        [[(total,)]] = execute_each(ADD, [(key, share, period.end)])
    return total
