"""What a recording is like. Plain WAV, which the study page sends, needs no `audio` extra."""

import io
import wave
from typing import NamedTuple

from .audio import MAX_RATE, AudioUnavailable, decode_audio
from .errors import FormatError


class Description(NamedTuple):
    container: str
    lossless: bool
    rate: int
    seconds: float


def describe_recording(data: bytes, *, max_seconds: float) -> Description:
    if (plain := _plain_wav(data)) and 0 < plain.seconds <= max_seconds:
        return plain
    try:
        audio = decode_audio(data, max_seconds=max_seconds)
    except AudioUnavailable as error:
        raise FormatError(f"This is not a WAV file of up to {max_seconds:g} s. {error}") from None
    return Description(audio.container, audio.lossless, audio.original_rate, audio.seconds)


def _plain_wav(data: bytes) -> Description | None:
    try:
        with wave.open(io.BytesIO(data)) as file:
            channels, width, rate, frames, *_ = file.getparams()
            # Counted from the samples, since a header can claim any length.
            frames = len(file.readframes(frames)) // (channels * width)
    except (wave.Error, EOFError, RuntimeError):  # The last is for a chunk that overruns.
        return None
    return Description("wav", True, rate, frames / rate) if 0 < rate <= MAX_RATE else None
