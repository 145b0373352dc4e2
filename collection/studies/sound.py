"""A song's sound as an HTTP response. Safari plays only from servers that honour Range."""

import io
import re
from collections.abc import Iterator
from functools import lru_cache
from typing import IO

from django.http import Http404, HttpRequest, HttpResponse, StreamingHttpResponse
from django.http.response import HttpResponseBase

from collection.formats.notes import Notes
from collection.formats.synth import to_wav
from collection.models import Recording

CACHED_TUNES = 64
CHUNK_BYTES = 256 * 1024
ONE_RANGE = re.compile(r"bytes=(\d{0,18})-(\d{0,18})", re.IGNORECASE)


def sound_response(
    request: HttpRequest, recording: Recording | None, notes: Notes | None
) -> HttpResponseBase:
    """The recording if there is one, or else the notes synthesised. The caller checks access."""
    if recording:
        stored = recording.file
        return ranged_response(request, stored.storage.open(stored.name), recording.content_type)
    if notes is None:
        raise Http404("This song has neither a recording nor ground truth.")
    return ranged_response(request, io.BytesIO(_synthesised(notes.to_bytes())), "audio/wav")


@lru_cache(maxsize=CACHED_TUNES)
def _synthesised(packed_notes: bytes) -> bytes:
    return to_wav(Notes.from_bytes(packed_notes))


def ranged_response(request: HttpRequest, file: IO[bytes], content_type: str) -> HttpResponseBase:
    """Takes over the file, and closes it."""
    size = file.seek(0, io.SEEK_END)
    asked = _asked_range(request.headers.get("Range", ""), size)
    if asked is not None and not asked:
        file.close()
        return HttpResponse(status=416, headers={"Content-Range": f"bytes */{size}"})
    span = asked or range(size)
    response = StreamingHttpResponse(_chunks(file, span), content_type=content_type)
    response["Accept-Ranges"] = "bytes"
    response["Content-Length"] = len(span)
    # One URL plays another song for the next participant on a shared device.
    response["Cache-Control"] = "no-store"
    if asked:
        response.status_code = 206
        response["Content-Range"] = f"bytes {span.start}-{span.stop - 1}/{size}"
    return response


def _asked_range(header: str, size: int) -> range | None:
    """None for the whole file: RFC 9110 lets a server ignore several ranges, or a malformed one."""
    match = ONE_RANGE.fullmatch(header.strip())
    if not match or not any(match.groups()):
        return None
    first, last = match.groups()
    if not first:
        return range(max(size - int(last), 0), size)
    if last and int(last) < int(first):
        return None
    return range(int(first), min(int(last) + 1, size) if last else size)


def _chunks(file: IO[bytes], span: range) -> Iterator[bytes]:
    with file:
        file.seek(span.start)
        for start in span[::CHUNK_BYTES]:
            yield file.read(min(CHUNK_BYTES, span.stop - start))
