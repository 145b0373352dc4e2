from pathlib import PurePath

from django import forms

from collection.formats import FormatError, parse_parts
from collection.formats.ground_truth import MAX_GROUND_TRUTH_BYTES
from collection.formats.notes import Notes

MAX_SECONDS = 120


class TranscriptionForm(forms.Form):
    notes = forms.FileField(
        label="Your own transcription",
        help_text="MIDI, or a CSV file of note number, on time and off time. "
        "It replaces the present one, here and in exports.",
    )

    def clean_notes(self) -> Notes:
        file = self.cleaned_data["notes"]
        try:
            # One byte too many is enough for the reader to name the limit.
            parts = parse_parts(file.read(MAX_GROUND_TRUTH_BYTES + 1), PurePath(file.name).suffix)
        except FormatError as error:
            raise forms.ValidationError(f"{file.name}: {error}") from error
        if parts[0].notes.pitches is None:
            raise forms.ValidationError(f"{file.name} has no pitches.")
        if parts[0].notes.seconds > MAX_SECONDS:
            raise forms.ValidationError(
                f"{file.name} lasts over the limit of {MAX_SECONDS} seconds."
            )
        return parts[0].notes
