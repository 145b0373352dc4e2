"""The sung takes in one of our exports."""

import uuid
from pathlib import Path
from typing import NamedTuple

from django.core.files import File

from collection.datasets.notes import read_notes
from collection.formats.audio import SUFFIXES
from collection.models import VoiceTake
from collection.records.values import Fields, Remarks, read_columns

RECORDINGS_FOLDER = "recordings"
REQUIRED = ("content_type", "sample_rate", "seconds", "method")
OPTIONAL = ("voice_processing", "part", "articulation", "passage", "transcription_replaced")


class Voice(NamedTuple):
    take: VoiceTake
    recording: Path

    def store_recording(self) -> None:
        with self.recording.open("rb") as file:
            self.take.file.save(uuid.uuid4().hex + self.recording.suffix, File(file), save=False)


def read_voice(fields: Fields, folder: Path, remarks: Remarks) -> Voice | None:
    """None if it lacks its recording, as in a release."""
    recording = folder / RECORDINGS_FOLDER / Path(fields.get("recording") or "").name
    if recording.suffix not in SUFFIXES or recording.is_symlink() or not recording.is_file():
        remarks.repairs.append("A sung task is left out, as its recording is not here.")
        return None
    columns = read_columns(VoiceTake, REQUIRED + OPTIONAL, fields, remarks)
    if not columns.keys() >= set(REQUIRED) or not columns["content_type"].startswith("audio/"):
        remarks.losses.append("Its row in voice_takes does not describe a recording.")
        return None
    try:
        if notes := read_notes(fields):
            columns["packed_transcription"] = notes.to_bytes()
    except ValueError as error:
        remarks.losses.append(f"Its transcription: {error}")
    return Voice(VoiceTake(**columns), recording)
