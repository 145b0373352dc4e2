from typing import Any

from django import forms
from django.db.models import QuerySet
from django.http import QueryDict

from collection.models import Song, Study
from qbtserver.console.library import has_ground_truth


def songs_with_takes(study: Study) -> QuerySet[Song]:
    """Including those that have since left the study."""
    titles = study.tasks.in_results().values("song")
    return Song.objects.filter(song_title__in=titles).order_by("song_title")


class SongChoice(forms.Form):
    song: "forms.ModelChoiceField[Song]" = forms.ModelChoiceField(
        None, required=False, empty_label="All songs"
    )

    def __init__(self, study: Study, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["song"].queryset = songs_with_takes(study)  # type: ignore[attr-defined]


class PairChoice(forms.Form):
    def __init__(self, study: Study, data: QueryDict | None) -> None:
        super().__init__(data)
        songs = songs_with_takes(study).filter(has_ground_truth())
        self.fields["first"] = forms.ModelChoiceField(songs, label="One song")
        self.fields["second"] = forms.ModelChoiceField(songs, label="The other")

    def clean(self) -> dict[str, Any]:
        if not self.errors and self.cleaned_data["first"] == self.cleaned_data["second"]:
            raise forms.ValidationError("Choose two different songs.")
        return self.cleaned_data
