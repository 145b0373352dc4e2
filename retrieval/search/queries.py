"""Queries from recordings and files. It needs no Django."""

from collection.formats import FormatError
from collection.formats.audio import SUFFIXES, decode_audio
from collection.formats.files import read_bytes
from collection.formats.pv import HOP_SECONDS, read_pitch
from collection.formats.query_list import ListedQuery
from retrieval.corpus import load_taps
from retrieval.engine import Taps
from retrieval.engine.voice import Hum, detect_onsets, track_pitch

MODES = ("hum", "tap")
MAX_SECONDS = 60


def hear(recording: bytes, mode: str) -> Hum | Taps:
    """What was sung or tapped. Silence and noise raise EngineError."""
    audio = decode_audio(recording, max_seconds=MAX_SECONDS)
    if mode == "tap":
        return Taps(detect_onsets(audio.samples, audio.rate))
    return track_pitch(audio.samples, audio.rate)


def load_query(listed: ListedQuery, mode: str) -> Hum | Taps:
    """An .onset or .pv file, or a recording of the kind that `mode` names."""
    suffix = listed.path.suffix.lower()
    if suffix == ".onset":
        return load_taps(listed)
    if suffix == ".pv":
        return Hum(read_pitch(listed.path), HOP_SECONDS)
    if suffix in SUFFIXES:
        return hear(read_bytes(listed.path), mode)
    raise FormatError(f"A query's name must end in .onset, .pv, {', '.join(SUFFIXES)}.")
