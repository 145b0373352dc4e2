from collections import Counter

from django import forms
from django.contrib.auth.models import User
from django.core.files.uploadedfile import UploadedFile
from django.http import QueryDict

from collection.formats.melody import DEFAULT_METHOD, METHODS
from collection.models import Study
from qbtserver.console.forms.fields import FilesField

MAX_NAME_BYTES = 255
METHOD_LABELS = {
    "fitted": "The track most like a melody (recommended)",
    "all-mono": "The highest notes of all tracks together",
    "entropy": "The track whose notes are least predictable",
    "all-channels": "Every track, each as a melody of the song",
}


class UploadForm(forms.Form):
    # An empty file is left for the preview to name, beside the good ones.
    song_files = FilesField(
        label="Files",
        allow_empty_file=True,
        help_text="A zip, or up to 500 files at once. 1 GB at most.",
    )

    def clean_song_files(self) -> list[UploadedFile]:
        files = self.cleaned_data["song_files"]
        for name, count in Counter(file.name for file in files).items():
            if count > 1:
                raise forms.ValidationError(f"{count} files are named {name}. Zip their folders.")
            if len(name.encode()) > MAX_NAME_BYTES:
                raise forms.ValidationError(f"The name of {name} is too long. Shorten it.")
        return files


class ImportOptions(forms.Form):
    """These travel in the URL, from the upload to its preview."""

    study: "forms.ModelChoiceField[Study]" = forms.ModelChoiceField(
        None, to_field_name="slug", required=False
    )
    method = forms.ChoiceField(
        label="In a MIDI file with several tracks, the melody is",
        choices=[(method, METHOD_LABELS[method]) for method in METHODS],
        required=False,
        help_text="You can choose another track for any song afterwards.",
    )

    def __init__(self, account: User, data: QueryDict) -> None:
        super().__init__(data)
        self.fields["study"].queryset = Study.objects.owned_by(account)  # type: ignore[attr-defined]

    def clean_method(self) -> str:
        return self.cleaned_data["method"] or DEFAULT_METHOD
