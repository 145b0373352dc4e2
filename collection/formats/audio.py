"""Recordings: the bytes of a WAV, MP3, FLAC, Ogg, WebM or M4A file in, mono samples out.

Decoding needs PyAV, from the `audio` extra. This module imports without it.
"""

import io
from collections.abc import Iterator
from dataclasses import dataclass
from importlib.util import find_spec
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import NDArray

from .errors import FormatError

if TYPE_CHECKING:
    from av import AudioFrame, AudioStream
    from av.container import InputContainer

CONTENT_TYPES = {
    ".wav": "audio/wav",
    ".mp3": "audio/mpeg",
    ".flac": "audio/flac",
    ".ogg": "audio/ogg",
    ".oga": "audio/ogg",
    ".opus": "audio/ogg",
    ".webm": "audio/webm",
    ".m4a": "audio/mp4",
    ".mp4": "audio/mp4",
}
SUFFIXES = tuple(CONTENT_TYPES)
MIN_RATE, MAX_RATE = 4_000, 384_000
MAX_CHANNELS = 7

# FFmpeg's name for each container that is accepted, and the usual suffix of its files.
_CONTAINERS = {
    "wav": "wav",
    "mp3": "mp3",
    "flac": "flac",
    "ogg": "ogg",
    "matroska,webm": "webm",
    "mov,mp4,m4a,3gp,3g2,mj2": "m4a",
}
_OPTIONS = {
    # FFmpeg also reads playlists, which name other files and addresses. It must open none of them.
    "format_whitelist": ",".join(_CONTAINERS),
    "protocol_whitelist": "none",
    # Searching a WAV's samples for a hidden surround stream takes longer than decoding them.
    "max_probe_packets": "1",
}
_PADDING_SECONDS = 0.25  # Encoders add a little silence.
_MAX_BAD_PACKETS = 2
_FORMATS = "WAV, MP3, FLAC, Ogg, WebM or M4A"


class AudioUnavailable(ImportError):
    """The `audio` extra is not installed."""

    def __init__(self) -> None:
        super().__init__('Recordings need the audio extra: pip install ".[audio]"')


@dataclass(frozen=True, eq=False)
class Audio:
    """Mono samples between -1 and 1, and what the file that held them was like."""

    samples: NDArray[np.float32]
    rate: int
    original_rate: int
    container: str  # wav, mp3, flac, ogg, webm or m4a
    lossless: bool

    @property
    def seconds(self) -> float:
        return len(self.samples) / self.rate


def audio_available() -> bool:
    """Whether the `audio` extra is installed. Nothing is imported to find out."""
    return all(find_spec(module) for module in ("av", "swift_f0"))


def decode_audio(data: bytes, *, max_seconds: float, rate: int = 16_000) -> Audio:
    """Decode the first audio track of a file to mono at `rate` samples a second.

    The length is counted while decoding, because browsers' WebM files state none and a header
    can be wrong. Raises FormatError, or AudioUnavailable without the `audio` extra.
    """
    if not audio_available():
        raise AudioUnavailable
    import av

    if not data:
        raise FormatError("The file is empty.")
    try:
        container = av.open(io.BytesIO(data), "r", container_options=_OPTIONS)
    except (av.FFmpegError, OSError) as error:
        raise FormatError(f"This file is not a recording in {_FORMATS} format.") from error
    with container:
        try:
            return _decode(container, rate, max_seconds)
        except (av.FFmpegError, OSError) as error:
            raise FormatError("The recording is damaged and cannot be decoded.") from error


def _decode(container: "InputContainer", rate: int, max_seconds: float) -> Audio:
    import av

    if not container.streams.audio:
        raise FormatError("This file has no sound track.")
    stream = container.streams.audio[0]
    if stream.codec_context is None:
        raise FormatError(f"The sound is in an unknown encoding. Save it as {_FORMATS}.")
    stream.codec_context.thread_count = 1
    resampler = av.AudioResampler("fltp", rate=rate, frame_size=rate, threads=1)
    pieces: list[NDArray[np.float32]] = []
    count, first = 0, None
    for frame in _frames(container, stream):
        form = (frame.sample_rate, frame.layout.name, frame.format.name)
        if first is None:
            _check_form(frame.sample_rate, frame.layout.nb_channels)
            first = form
        elif form != first:
            raise FormatError("The recording changes its sample rate or channels part-way.")
        count += frame.samples
        if count > (max_seconds + _PADDING_SECONDS) * frame.sample_rate:
            raise FormatError(f"The recording is longer than the limit of {max_seconds:g} seconds.")
        frame.pts = None  # Gaps in the timestamps are not filled.
        pieces += map(_mono, resampler.resample(frame))
    pieces += map(_mono, resampler.resample(None))
    if first is None or not pieces:
        raise FormatError("The recording holds no sound.")
    samples = np.concatenate(pieces)[: round(max_seconds * rate)]
    if not np.isfinite(samples).all():
        raise FormatError("The recording is damaged: some samples are not numbers.")
    codec = stream.codec_context.codec
    return Audio(
        samples=samples / max(1.0, np.abs(samples).max()),
        rate=rate,
        original_rate=first[0],
        container=_CONTAINERS[container.format.name],
        lossless=codec.lossless and not codec.lossy,
    )


def _frames(container: "InputContainer", stream: "AudioStream") -> Iterator["AudioFrame"]:
    """Like a player, put up with a bad packet or two: a tag, or a last one that was cut off."""
    import av

    bad_packets = 0
    for packet in container.demux(stream):
        try:
            yield from stream.decode(packet)
        except av.InvalidDataError:
            bad_packets += 1
            if bad_packets > _MAX_BAD_PACKETS:
                raise


def _mono(frame: "AudioFrame") -> NDArray[np.float32]:
    with np.errstate(all="ignore"):
        return frame.to_ndarray().mean(axis=0, dtype=np.float32)


def _check_form(rate: int, channels: int) -> None:
    if not MIN_RATE <= rate <= MAX_RATE:
        raise FormatError(
            f"The recording has {rate:,} samples a second; "
            f"it must have between {MIN_RATE:,} and {MAX_RATE:,}."
        )
    if channels > MAX_CHANNELS:
        raise FormatError(f"The recording has {channels} channels; the limit is {MAX_CHANNELS}.")
