"""What a participant hears. A clip is served only while its trial is among their next few."""

from typing import Any

from django.http import Http404
from django.http.response import HttpResponseBase
from drf_spectacular.types import OpenApiTypes
from drf_spectacular.utils import extend_schema
from rest_framework.negotiation import DefaultContentNegotiation
from rest_framework.renderers import BaseRenderer
from rest_framework.request import Request

from collection.api.session import EnrolledView
from collection.formats.notes import Notes
from collection.studies.sound import ranged_response, sound_response
from collection.studies.state import open_trials
from collection.studies.steps import has_clip, opening_parts

MAX_CHECK_NOTES = 5

serves_sound = extend_schema(
    responses={(200, "audio/*"): OpenApiTypes.BINARY, (206, "audio/*"): OpenApiTypes.BINARY}
)


class AnyAccept(DefaultContentNegotiation):
    """A player that accepts only audio still gets its errors as JSON."""

    def select_renderer(
        self, request: Request, renderers: Any, *_: Any
    ) -> tuple[BaseRenderer, str]:
        return renderers[0], renderers[0].media_type


class SoundView(EnrolledView):
    content_negotiation_class = AnyAccept


class TrialSoundView(SoundView):
    @serves_sound
    def get(self, request: Request, position: int) -> HttpResponseBase:
        """The clip of a trial that has been dealt and is not finished."""
        for trial in open_trials(self.enrolment.participant_id):
            if trial.position == position and has_clip(trial.steps):
                return sound_response(request, trial.stimulus.recording, trial.stimulus.notes)
        raise Http404("No open trial at this position has a clip.")


class TrialScoreView(SoundView):
    @extend_schema(responses={(200, "image/*"): OpenApiTypes.BINARY})
    def get(self, request: Request, position: int) -> HttpResponseBase:
        """The notation of a voice study's theme."""
        for trial in open_trials(self.enrolment.participant_id):
            if trial.position == position and (image := trial.stimulus.score_image):
                kind = "image/png" if image.name.lower().endswith(".png") else "image/jpeg"
                return ranged_response(request, image.storage.open(image.name), kind)
        raise Http404("No open trial at this position has a score.")


class PracticeSoundView(SoundView):
    @serves_sound
    def get(self, request: Request, position: int) -> HttpResponseBase:
        """A practice tune."""
        for part in opening_parts(self.enrolment.frozen_design):
            if part.tune and part.position == position:
                return sound_response(request, None, part.tune.notes)
        raise Http404("There is no such practice tune.")


class CheckSoundView(SoundView):
    @serves_sound
    def get(self, request: Request, count: int) -> HttpResponseBase:
        """Some notes to count, as proof that sound can be heard."""
        if not 1 <= count <= MAX_CHECK_NOTES:
            raise Http404(f"The sound check has 1 to {MAX_CHECK_NOTES} notes.")
        onsets = [0.5 * index for index in range(count)]
        return sound_response(request, None, Notes.of(onsets, [0.3] * count, [76] * count))
