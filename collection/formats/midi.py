"""Reading standard MIDI files.

This reads only notes, tempo and names, which makes it several times as fast as a general parser.
It also takes what mido refuses: unknown chunks, which the standard tells readers to skip, and
running status that carries on after a system-exclusive message.
"""

import struct
from collections import defaultdict, deque
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from .errors import FormatError
from .voices import Voice

DRUM_CHANNEL = 9
DEFAULT_TEMPO = 500_000  # microseconds for a quarter note

NOTE_OFF, NOTE_ON, PROGRAM_CHANGE, CHANNEL_PRESSURE = 0x80, 0x90, 0xC0, 0xD0
SYSTEM_EXCLUSIVE, ESCAPE, META = 0xF0, 0xF7, 0xFF
TRACK_NAME, END_OF_TRACK, SET_TEMPO = 0x03, 0x2F, 0x51


@dataclass(slots=True)
class _Track:
    name: str = ""
    tempos: list[tuple[int, int]] = field(default_factory=list)
    # For each channel, [start tick, end tick, pitch] in order of start.
    notes: dict[int, list[list[int]]] = field(default_factory=lambda: defaultdict(list))


def parse_voices(data: bytes) -> list[Voice]:
    """Every voice of a MIDI file, drums included. Tracks and channels count from 0."""
    kind, division, chunks = _split(data)
    tracks = []
    for number, chunk in enumerate(chunks, start=1):
        try:
            tracks.append(_parse_track(chunk))
        except IndexError:
            raise FormatError(f"Track {number} is cut off in the middle of an event.") from None
        except FormatError as error:
            raise FormatError(f"Track {number} is damaged: {error}.") from None

    tempos = sorted((tempo for track in tracks for tempo in track.tempos), key=lambda t: t[0])
    clock = _Clock(division, tempos)
    voices = []
    for index, track in enumerate(tracks):
        if kind == 2:  # Each track is a piece of its own.
            clock = _Clock(division, track.tempos)
        for channel, rows in sorted(track.notes.items()):
            notes = np.array(rows).T
            starts, ends = clock.seconds(notes[:2])
            pitches = notes[2].astype(np.int16)
            voices.append(Voice(starts, ends, pitches, index, channel, track.name))
    return voices


def _split(data: bytes) -> tuple[int, int, list[bytes]]:
    """The file's type, its time division and its track chunks."""
    if data[:4] == b"RIFF" and data[8:16] == b"RMIDdata":
        data = data[20:]
    if data[:4] != b"MThd" or len(data) < 14:
        raise FormatError("This is not a MIDI file: it does not start with a MIDI header.")
    header_size, kind, expected, division = struct.unpack_from(">IHHH", data, 4)

    chunks: list[bytes] = []
    position = 8 + header_size
    while position + 8 <= len(data):
        name, size = struct.unpack_from(">4sI", data, position)
        position += 8 + size
        if name == b"MTrk":
            if position > len(data):
                raise FormatError(f"The file is cut off in track {len(chunks) + 1}.")
            chunks.append(data[position - size : position])
    if len(chunks) < expected:
        raise FormatError(f"The file is cut off: it has {len(chunks)} of its {expected} tracks.")
    return kind, division, chunks


def _parse_track(data: bytes) -> _Track:
    track = _Track()
    sounding: dict[tuple[int, int], deque[list[int]]] = defaultdict(deque)
    position = tick = running_status = 0

    while position < len(data):
        delta, position = _variable_length(data, position)
        tick += delta
        status = data[position]
        if status & 0x80:
            position += 1
        elif running_status:
            status = running_status
        else:
            raise FormatError("an event has no status byte")

        if status < SYSTEM_EXCLUSIVE:
            running_status = status
            message, channel = status & 0xF0, status & 0x0F
            if message > NOTE_ON:
                position += 1 if message in (PROGRAM_CHANGE, CHANNEL_PRESSURE) else 2
                continue
            pitch, velocity = data[position], data[position + 1]
            position += 2
            if pitch > 127:
                raise FormatError(f"a note has the pitch {pitch}")
            if message == NOTE_ON and velocity:
                note = [tick, tick, pitch]
                track.notes[channel].append(note)
                sounding[channel, pitch].append(note)
            elif held := sounding[channel, pitch]:
                held.popleft()[1] = tick
        elif status == META:
            kind = data[position]
            size, start = _variable_length(data, position + 1)
            position = start + size
            if kind == END_OF_TRACK and any(data[position:]):
                raise FormatError("events follow its end")
            if kind == END_OF_TRACK:
                break
            if kind == SET_TEMPO:
                track.tempos.append((tick, _tempo(data[start:position])))
            elif kind == TRACK_NAME and not track.name:
                track.name = _name(data[start:position])
        elif status in (SYSTEM_EXCLUSIVE, ESCAPE):
            size, start = _variable_length(data, position)
            position = start + size
        else:
            raise FormatError(f"the message {status:#x} does not belong in a file")

    if position > len(data):
        raise FormatError("its last event is cut off")
    for held in sounding.values():
        for note in held:
            note[1] = tick
    return track


def _variable_length(data: bytes, position: int) -> tuple[int, int]:
    """A number of up to four bytes of seven bits, and the position after it."""
    byte = data[position]
    if byte < 0x80:
        return byte, position + 1
    value, length = byte & 0x7F, 1
    while byte & 0x80:
        if length == 4:
            raise FormatError("a time or length has more than four bytes")
        byte = data[position + length]
        value = value << 7 | byte & 0x7F
        length += 1
    return value, position + length


def _tempo(data: bytes) -> int:
    if len(data) != 3 or not any(data):
        raise FormatError("a tempo is zero or malformed")
    return int.from_bytes(data)


def _name(data: bytes) -> str:
    text = data[:60].decode(errors="replace")
    return "".join(filter(str.isprintable, text)).strip()


class _Clock:
    """Turns ticks into seconds, following every change of tempo."""

    def __init__(self, division: int, tempos: list[tuple[int, int]]) -> None:
        ticks_per_unit = division & 0xFF if division & 0x8000 else division
        if not ticks_per_unit:
            raise FormatError("The MIDI header is damaged: its time division is zero.")
        if division & 0x8000:  # Ticks divide film frames, and tempo does not apply.
            frames = 256 - (division >> 8)
            rates = [(0, 1 / (29.97 if frames == 29 else frames) / ticks_per_unit)]
        else:
            rates = [(tick, t / 1e6 / division) for tick, t in [(0, DEFAULT_TEMPO), *tempos]]

        stretches = [(0, 0.0, 0.0)]
        for tick, rate in rates:
            last_tick, last_time, last_rate = stretches[-1]
            stretches.append((tick, last_time + (tick - last_tick) * last_rate, rate))
        self._ticks, self._times, self._rates = np.array(stretches).T

    def seconds(self, ticks: NDArray[np.int64]) -> NDArray[np.float64]:
        stretch = self._ticks.searchsorted(ticks, side="right") - 1
        return self._times[stretch] + (ticks - self._ticks[stretch]) * self._rates[stretch]
