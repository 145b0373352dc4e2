"""Keeping pages light on a slow network, without ever serving a stale script."""

import hashlib
from pathlib import Path
from wsgiref.headers import Headers

from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.middleware.gzip import GZipMiddleware
from whitenoise.middleware import WhiteNoiseMiddleware

from qbtserver.web.middleware import media_type

# Not audio, which is played by byte range, nor exports, which stream faster as they are.
COMPRESSED_TYPES = {
    "application/json",
    "application/vnd.oai.openapi",
    "image/svg+xml",
    "text/css",
    "text/html",
    "text/javascript",
}


class Compression(GZipMiddleware):
    def process_response(
        self, request: HttpRequest, response: HttpResponseBase
    ) -> HttpResponseBase:
        if response.status_code != 200 or media_type(response) not in COMPRESSED_TYPES:
            return response
        return super().process_response(request, response)


class StaticFiles(WhiteNoiseMiddleware):
    def add_cache_headers(self, headers: Headers, path: str, url: str) -> None:
        """Modules import each other by plain name, so a browser must ask before it reuses one."""
        digest = hashlib.sha256(Path(path).read_bytes()).hexdigest()[:20]
        headers["Cache-Control"] = "no-cache"
        # Weak, because it stands for the compressed form too.
        headers["ETag"] = f'W/"{digest}"'
