"""Hearing a sung take: its pitch track for scoring, and its notes as a transcription."""

import logging
from importlib import import_module

from collection.formats import FormatError
from collection.formats.audio import audio_available
from collection.formats.notes import Notes
from collection.models import VoiceTake
from retrieval.engine import EngineError
from retrieval.engine.voice import Hum, transcribe
from retrieval.engine.voice.tracking import load_tracker
from retrieval.search.queries import hear

SILENCE = Hum([])

log = logging.getLogger(__name__)


def load_audio_libraries() -> None:
    """Spare the first recording the wait. This starts no thread, so a fork may follow."""
    if audio_available():
        import_module("av")
        load_tracker()


def listen(take: VoiceTake) -> Hum | None:
    """Track the take's pitch and store its transcription. None if it cannot be played here."""
    if not audio_available():
        return None
    try:
        with take.file.open() as file:
            hum = hear(file.read(), "hum")
    except EngineError:
        hum = SILENCE
    except (FileNotFoundError, FormatError) as error:
        log.warning("The recording of task %s cannot be scored: %s", take.pk, error)
        return None
    assert isinstance(hum, Hum)
    heard = transcribe(hum)
    notes = Notes.of(heard.onsets, heard.durations, heard.pitches.round())
    automatic = VoiceTake.objects.filter(pk=take.pk, transcription_replaced=False)
    automatic.update(packed_transcription=notes.to_bytes())
    return hum
