"""The time that `qbt import_songs` takes, against the time mido takes just to parse the files.

    python -m benchmarks.song_import --data DIR [--files 100000]

The files are synthetic melodies of about 50 notes, recombined from the `distractors` corpus. The
command's time includes starting Python, and its database is new SQLite, prepared beforehand.
"""

import argparse
import os
import resource
import subprocess
import sys
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import mido

from benchmarks.synthetic import synthetic_melodies
from collection.formats import read_melodies
from collection.formats.midi_writer import to_midi
from collection.formats.notes import Notes
from retrieval.engine import Melody

QBT = Path(sys.executable).with_name("qbt")


def write_files(folder: Path, distractors: Path, count: int) -> None:
    real = [read_melodies(path)[0] for path in sorted(distractors.glob("*.mid"))]
    sources = [Melody(notes.onsets, notes.pitches, notes.durations) for notes in real]
    folder.mkdir()
    for number, melody in enumerate(synthetic_melodies(sources, count)):
        notes = Notes.of(melody.onsets, melody.durations, melody.pitches)
        (folder / f"{number:06}.mid").write_bytes(to_midi(notes))


def parse_with_mido(folder: Path) -> str:
    messages = sum(len(track) for path in folder.iterdir() for track in mido.MidiFile(path).tracks)
    return f"{messages:,} messages"


def qbt(data_dir: Path, *arguments: str | Path) -> str:
    environment = os.environ | {"QBT_DATA_DIR": str(data_dir), "DATABASE_URL": ""}
    command = subprocess.run(
        [QBT, *arguments], env=environment, capture_output=True, text=True, check=True
    )
    return command.stdout.splitlines()[-1]


def timed(name: str, work: Callable[[], str]) -> float:
    wall, cpu = time.perf_counter(), sum(os.times()[:4])
    outcome = work()
    wall, cpu = time.perf_counter() - wall, sum(os.times()[:4]) - cpu
    print(f"{name:20}{wall:7.1f} s{cpu:7.1f} s of CPU   {outcome}")
    return wall


def compare(folder: Path, data_dir: Path) -> None:
    qbt(data_dir, "migrate")
    theirs = timed("mido, parsing only", lambda: parse_with_mido(folder))
    ours = timed("qbt import_songs", lambda: qbt(data_dir, "import_songs", folder))
    timed("the same again", lambda: qbt(data_dir, "import_songs", folder))
    print(f"The import takes {ours / theirs:.2f} times as long as mido.\n")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    parser.add_argument("--files", type=int, default=100_000)
    options = parser.parse_args()
    with tempfile.TemporaryDirectory() as scratch:
        print("Real arrangements")
        compare(options.data / "arrangements", Path(scratch, "arrangements"))
        print(f"{options.files:,} synthetic melodies")
        write_files(Path(scratch, "songs"), options.data / "distractors", options.files)
        compare(Path(scratch, "songs"), Path(scratch, "synthetic"))
    peak = resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss
    print(
        f"Peak memory of an import: {peak / (2**20 if sys.platform == 'darwin' else 2**10):.0f} MB"
    )


if __name__ == "__main__":
    main()
