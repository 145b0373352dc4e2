from typing import Any

from django.core.files.uploadhandler import MemoryFileUploadHandler
from drf_spectacular.utils import OpenApiExample, extend_schema
from rest_framework import status
from rest_framework.exceptions import APIException, ValidationError
from rest_framework.parsers import MultiPartParser
from rest_framework.request import Request
from rest_framework.response import Response
from rest_framework.views import APIView

from collection.api.errors import ErrorSerializer
from collection.formats import FormatError
from collection.formats.audio import AudioUnavailable, audio_available
from retrieval.engine import EngineError, Melody, Taps
from retrieval.engine.voice import Hum

from .queries import hear
from .serializers import AnswerSerializer, AudioAnswerSerializer, AudioInput, SearchInput
from .service import Answer, matcher_for, published_library, search
from .slots import MAX_SEARCHES, Slots

slots = Slots(MAX_SEARCHES, patience_s=0.5)


class AudioNotInstalled(APIException):
    status_code = status.HTTP_501_NOT_IMPLEMENTED
    default_detail = str(AudioUnavailable())
    default_code = "audio_unavailable"


class KeepInMemory(MemoryFileUploadHandler):
    """Django would spool a large file to disk, and a search recording must never be written."""

    def handle_raw_input(self, *args: Any, **kwargs: Any) -> None:
        self.activated = True


class PublicSearchView(APIView):
    authentication_classes = ()
    permission_classes = ()

    def answer(self, query: object, options: dict[str, Any]) -> Answer:
        try:
            matcher = matcher_for(query, options.get("matcher"))
        except EngineError as error:
            raise ValidationError({"matcher": str(error)}) from error
        return search(published_library(), matcher, query, options["limit"])


class SearchView(PublicSearchView):
    throttle_scope = "search"
    form = SearchInput()  # Shared, as building its fields takes longer than a small search.

    @extend_schema(
        operation_id="search",
        tags=["search"],
        request=SearchInput,
        responses={200: AnswerSerializer} | dict.fromkeys((400, 413, 429, 503), ErrorSerializer),
        examples=[
            OpenApiExample(name, body, request_only=True)
            for name, body in {
                "Taps": {"onsets": [0, 0.41, 0.55, 1.1, 1.65, 2.2, 3.3, 3.7, 3.85, 4.4, 4.95, 5.5]},
                "Notes": {"notes": [60, 60, 67, 67, 69, 69, 67, 65, 65, 64, 64, 62, 62, 60]},
            }.items()
        ],
    )
    def post(self, request: Request) -> Response:
        """Find published songs from taps, a sung pitch track or notes."""
        with slots.take():
            options = self.form.run_validation(request.data)
            return Response(self.answer(options["query"], options))


class AudioSearchView(PublicSearchView):
    parser_classes = (MultiPartParser,)
    throttle_scope = "audio-search"
    form = AudioInput()

    @extend_schema(
        operation_id="search_audio",
        tags=["search"],
        request=AudioInput,
        responses={200: AudioAnswerSerializer}
        | dict.fromkeys((400, 413, 429, 501, 503), ErrorSerializer),
    )
    def post(self, request: Request) -> Response:
        """Find published songs from a recording of singing or of taps. It is not kept."""
        if not audio_available():
            raise AudioNotInstalled
        request._request.upload_handlers = [KeepInMemory()]
        with slots.take():
            options = self.form.run_validation(request.data)
            try:
                query = hear(options["file"].read(), options["mode"])
            except (FormatError, EngineError) as error:
                raise ValidationError({"file": str(error)}) from error
            answer = self.answer(query, options)
            return Response({**answer, **_what_was_heard(query, answer)})


def _what_was_heard(query: Hum | Taps, answer: Answer) -> dict[str, Any]:
    from retrieval.engine.voice.matcher import overlay  # Numba would slow every command's start.

    if isinstance(query, Taps):
        return {"heard": {"onsets": query.onsets.round(3).tolist()}}
    tracks = {"heard": query}
    if answer["results"]:
        tracks["track"] = overlay(Melody(**answer["results"][0]["passage"]), query)
    return {
        name: {"pitch": hum.pitch.round(2).tolist(), "hop": hum.hop} for name, hum in tracks.items()
    }
