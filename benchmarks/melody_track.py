"""How often each method finds the melody of an arrangement.

    python -m benchmarks.melody_track --data DIR

The fitted rule is cross-validated in five folds by song. Its last lines are the weights fitted on
every song, which `collection/formats/melody_rule.py` ships.
"""

import argparse
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from rapidfuzz.distance import Levenshtein
from scipy.optimize import minimize
from scipy.special import logsumexp, softmax

from benchmarks import arrangements
from benchmarks.arrangements import Arrangement, Change
from collection.formats import melody_rule
from collection.formats.melody import find_melodies
from collection.formats.midi import DRUM_CHANNEL
from collection.formats.voices import all_mono, merged, without_accompaniment

FOLDS = 5
SHRINKAGE = 0.1
FITTED_ON: dict[str, Change] = {
    "as published": arrangements.unchanged,
    "root bass, drums": arrangements.with_root_bass,
    "walking bass, drums": arrangements.with_walking_bass,
    "whole band": arrangements.with_band,
    "second singer": arrangements.with_harmony,
    "flute and cello": arrangements.with_echoes,
    "excerpt": arrangements.as_excerpt,
}
NEVER_FITTED_ON: dict[str, Change] = {"left-hand bass, drums": arrangements.with_left_hand_bass}

Traits = NDArray[np.float64]  # A row for each voice, the melody's first.


def traits_of(song: Arrangement) -> Traits:
    voices = [voice for voice in (song.melody, *song.others) if voice.channel != DRUM_CHANNEL]
    return melody_rule.traits(
        voices, [all_mono(voice) for voice in voices], all_mono(merged(voices))
    )


def fit(examples: list[Traits]) -> NDArray[np.float64]:
    """The weights under which a softmax over each song's voices most favours its melody."""
    stacks = [
        np.array([traits for traits in examples if len(traits) == voices])
        for voices in {len(traits) for traits in examples}
    ]

    def loss(weights: NDArray[np.float64]) -> tuple[float, NDArray[np.float64]]:
        value, slope = SHRINKAGE * weights @ weights, 2 * SHRINKAGE * weights
        for stack in stacks:
            scores = stack @ weights
            value += (logsumexp(scores, axis=1) - scores[:, 0]).sum()
            slope += np.einsum("sv,svt->t", softmax(scores, axis=1), stack) - stack[:, 0].sum(0)
        return float(value), slope

    return minimize(loss, np.zeros(len(melody_rule.WEIGHTS)), jac=True).x


def cross_validate(traits: dict[str, list[Traits]]) -> dict[str, int]:
    """For each version of the corpus, the songs whose melody alone scores highest."""
    right = dict.fromkeys(traits, 0)
    for fold in range(FOLDS):
        weights = fit(
            [song for name in FITTED_ON for i, song in enumerate(traits[name]) if i % FOLDS != fold]
        )
        for name, songs in traits.items():
            scores = [song @ weights for song in songs[fold::FOLDS]]
            right[name] += sum(bool(score[0] > score[1:].max()) for score in scores)
    return right


def finds_melody(song: Arrangement, method: str) -> bool:
    """Whether the method's first line is the melody, give or take one note in ten."""
    found = find_melodies([*song.others, song.melody], method)[0].notes
    truth = find_melodies([song.melody], method)[0].notes
    assert found.pitches is not None
    assert truth.pitches is not None
    return Levenshtein.normalized_distance(found.pitches.tolist(), truth.pitches.tolist()) <= 0.1


def piano_solo_f_measure(song: Arrangement, method: str) -> float:
    """How well the melody's notes are recovered when it shares a track with the piano."""
    solo = merged([song.melody, song.piano])
    line = without_accompaniment(solo) if method == "fitted" else all_mono(solo)
    found, truth = (
        set(zip(voice.starts, voice.pitches, strict=True)) for voice in (line, song.melody)
    )
    return 2 * len(found & truth) / (len(found) + len(truth))


def versions_of(songs: list[Arrangement]) -> dict[str, list[Arrangement]]:
    random = np.random.default_rng(0)
    changes = FITTED_ON | NEVER_FITTED_ON
    return {name: [change(song, random) for song in songs] for name, change in changes.items()}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path, default=Path("corpora"))
    songs = arrangements.read_arrangements(parser.parse_args().data / "arrangements")
    versions = versions_of(songs)
    traits = {name: [traits_of(song) for song in version] for name, version in versions.items()}
    right = cross_validate(traits)

    print(f"Melodies found in {len(songs)} songs; added parts are synthetic")
    print(f"{'':24}{'fitted':>8}{'entropy':>9}{'all-mono':>10}{'all-channels keeps':>20}")
    for name, version in versions.items():
        entropy, mono = (
            sum(finds_melody(song, method) for song in version)
            for method in ("entropy", "all-mono")
        )
        lines = np.mean([len(song) for song in traits[name]])
        print(f"{name:24}{right[name]:8}{entropy:9}{mono:10}{lines:14.1f} lines")

    for method in ("fitted", "all-mono"):
        f_measure = np.mean([piano_solo_f_measure(song, method) for song in songs])
        print(f"Melody and piano in one track, {method}: note F-measure {f_measure:.2f}")

    weights = fit([song for name in FITTED_ON for song in traits[name]])
    for name, weight in zip(melody_rule.WEIGHTS, weights, strict=True):
        print(f'    "{name}": {weight:.2f},')


if __name__ == "__main__":
    main()
