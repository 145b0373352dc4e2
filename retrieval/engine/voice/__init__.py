"""Queries by voice: pitch tracking, transcription, taps in a recording, and the hum matchers.

`track_pitch` needs the `audio` extra. Everything else works without it.
"""

from .hum import Hum
from .onsets import detect_onsets
from .tracking import track_pitch
from .transcription import Transcription, transcribe

__all__ = ["Hum", "Transcription", "detect_onsets", "track_pitch", "transcribe"]
