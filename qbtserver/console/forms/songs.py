import re
import uuid
from typing import Any

from django import forms
from django.core.files.uploadedfile import UploadedFile
from django.db import transaction
from django.db.models import Q, QuerySet
from django.http import HttpRequest

from collection.models import Song
from qbtserver.console.converters import KeyConverter
from qbtserver.console.forms.fields import LinesField
from qbtserver.console.song_files import set_score_image

MAX_IMAGE_BYTES = 5 * 2**20
IMAGE_SUFFIXES = {"PNG": ".png", "JPEG": ".jpg", "MPO": ".jpg"}  # A phone's JPEG may be an MPO.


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


def selected_songs(request: HttpRequest, listed: QuerySet[Song]) -> QuerySet[Song]:
    """The ticked songs of a list, or every song that the list's search matches."""
    if "every" in request.POST:
        return listed
    ticked = [key for key in request.POST.getlist("songs") if re.fullmatch(KeyConverter.regex, key)]
    return listed.filter(pk__in=ticked)


class SongForm(forms.ModelForm):
    image = forms.ImageField(
        label="Score image",
        required=False,
        help_text="PNG or JPEG, up to 5 MB. A voice study shows it in place of the piano roll.",
    )
    remove_image = forms.BooleanField(label="Remove the score image", required=False)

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

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        if not self.instance.score_image:
            del self.fields["remove_image"]

    def clean_image(self) -> UploadedFile | None:
        if file := self.cleaned_data["image"]:
            if file.image.format not in IMAGE_SUFFIXES:
                raise forms.ValidationError(
                    f"This is a {file.image.format} image, not PNG or JPEG."
                )
            if file.size > MAX_IMAGE_BYTES:
                raise forms.ValidationError("The image is larger than the limit of 5 MB.")
            # The suffix decides the type that it is served as.
            file.name = f"{uuid.uuid4()}{IMAGE_SUFFIXES[file.image.format]}"
        return file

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
        if image := self.cleaned_data["image"]:
            set_score_image(self.instance, image)
        elif self.cleaned_data.get("remove_image"):
            self.instance.score_image = ""
        return super().save(commit)
