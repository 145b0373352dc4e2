from typing import Any

from django import forms
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from collection.models import Song
from qbtserver.console.forms.fields import LinesField


class SongSearch(forms.Form):
    q = forms.CharField(required=False, max_length=255)
    mine = forms.BooleanField(required=False)

    @classmethod
    def narrow(cls, request: HttpRequest, songs: QuerySet[Song]) -> QuerySet[Song]:
        """The songs that match the page's search box, by title."""
        form = cls(request.GET)
        if not form.is_valid():
            return songs.none()
        if text := form.cleaned_data["q"]:
            songs = songs.filter(Q(song_title__icontains=text) | Q(artist__icontains=text))
        if form.cleaned_data["mine"]:
            songs = songs.filter(owner=request.user.pk)
        return songs.order_by("song_title")


class SongSelection(forms.Form):
    """The ticked songs of a list, or every song that the list's search matches."""

    songs: "forms.ModelMultipleChoiceField[Song]" = forms.ModelMultipleChoiceField(
        None, required=False
    )
    every = forms.BooleanField(required=False)

    @classmethod
    def among(cls, request: HttpRequest, listed: QuerySet[Song]) -> QuerySet[Song]:
        form = cls(request.POST)
        form.fields["songs"].queryset = listed  # type: ignore[attr-defined]
        if not form.is_valid():
            return listed.none()
        return listed if form.cleaned_data["every"] else form.cleaned_data["songs"]


class SongForm(forms.ModelForm):  # type: ignore[type-arg]
    class Meta:
        model = Song
        fields = (
            "song_title",
            "artist",
            "year",
            "lyrics",
            "song_section",
            "start_time",
            "end_time",
            "published",
        )
        labels = {"song_section": "Section"}
        field_classes = {"lyrics": LinesField}
        help_texts = {
            "lyrics": "Participants are cued by these, or by the title if there are none.",
            "published": "Anyone can then find it and play its notes, its participants included.",
        }
        widgets = {"lyrics": forms.Textarea({"rows": 4})}

    def clean(self) -> dict[str, Any] | None:
        start, end = self.cleaned_data.get("start_time"), self.cleaned_data.get("end_time")
        if start is not None and end is not None and end < start:
            self.add_error("end_time", "The excerpt ends before it starts.")
        return super().clean()

    @transaction.atomic
    def save(self, commit: bool = True) -> Song:
        if "song_title" in self.changed_data:
            # A fresh row, as tasks are found by the title that is stored.
            Song.objects.get(pk=self.instance.pk).rename(self.cleaned_data["song_title"])
        return super().save(commit)
