import random
import uuid
from typing import Any

from django import forms
from django.http import QueryDict
from django.utils.translation import gettext as _

from qbtserver.console.models import Survey, SurveyAnswer


class ReplyForm(forms.Form):
    """A question for each song's lyrics, in an order of this reply's own."""

    reply = forms.UUIDField(widget=forms.HiddenInput, initial=uuid.uuid4)

    def __init__(self, survey: Survey, data: QueryDict | None) -> None:
        super().__init__(data)
        self.survey = survey
        songs = list(survey.songs.exclude(lyrics="").values_list("pk", "lyrics"))
        random.shuffle(songs)
        for pk, lyrics in songs:
            self.fields[str(pk)] = forms.TypedChoiceField(
                label=lyrics,
                choices=SurveyAnswer.Knows.choices,
                coerce=int,
                empty_value=None,
                required=False,
                widget=forms.RadioSelect,
            )

    def clean(self) -> dict[str, Any]:
        if not self._answers():
            raise forms.ValidationError(_("Please answer at least one."))
        return self.cleaned_data

    def save(self) -> None:
        reply = self.cleaned_data["reply"]
        answers = [
            SurveyAnswer(survey=self.survey, reply=reply, song_id=song, knows=knows)
            for song, knows in self._answers().items()
        ]
        SurveyAnswer.objects.bulk_create(
            answers,
            update_conflicts=True,
            unique_fields=["survey", "reply", "song"],
            update_fields=["knows"],
        )

    def _answers(self) -> dict[int, int]:
        given = self.cleaned_data.items()
        return {int(song): knows for song, knows in given if song != "reply" and knows is not None}


class TopSongsForm(forms.Form):
    count = forms.IntegerField(min_value=1, max_value=Survey.MAX_SONGS, label="How many songs")
