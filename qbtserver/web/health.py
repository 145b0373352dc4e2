"""`/healthz`: can this replica take an upload and answer a search?"""

import shutil

from django import db
from django.conf import settings
from django.http import HttpRequest, JsonResponse
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_safe

from collection.models import Revision
from retrieval.index import is_current, saved_catalogue

FULL_DISK_BYTES = 10 * 2**20
LOW_DISK_BYTES = 2**30


@require_safe
@never_cache
def health(request: HttpRequest) -> JsonResponse:
    """503 if uploads cannot be stored. The index mends itself, so it is only reported."""
    database, disk = _database(), _disk()
    index = _index() if database == "ok" else "unknown"
    healthy = database == "ok" and disk != "full"
    report = {"status": "ok" if healthy else "failing", "database": database, "disk": disk}
    return JsonResponse(report | {"index": index}, status=200 if healthy else 503)


def _database() -> str:
    try:
        Revision.objects.exists()
    except db.Error:
        return "unreachable"
    return "ok"


def _disk() -> str:
    free = shutil.disk_usage(settings.DATA_DIR).free
    return "full" if free < FULL_DISK_BYTES else "low" if free < LOW_DISK_BYTES else "ok"


def _index() -> str:
    catalogue = saved_catalogue()
    if catalogue is None:
        return "missing"
    return "ok" if is_current(catalogue) else "updating"
