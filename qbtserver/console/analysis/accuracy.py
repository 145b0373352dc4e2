"""How often the right song was found: by matcher (Table 5), and by who tapped what, and how."""

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from collection.models import Song, Study, Task, VoiceTake
from collection.models.design import Articulation, Method
from qbtserver.console.analysis.table import NO_VALUE, Table, p_value, percent
from qbtserver.console.analysis.takes import Takes, training_quartiles
from retrieval.engine.evaluation import McNemar, estimate, mcnemar_of_counts

TOPS = (1, 5, 10)
TOP_COLUMNS = [f"Top {top} (%)" for top in TOPS]
MATCHER_LABELS = {
    "rhythm_rank": "Rhythmic contour",
    "melody_rank": "Melodic contour",
    "both_rank": "Both contours",
    "rank": "Alignment (default)",
}
COMPARISONS = {
    "Both vs rhythmic": ("both_rank", "rhythm_rank"),
    "Alignment vs both": ("rank", "both_rank"),
}
FAMILIARITY_BANDS = (2, 4)


def matchers_table(takes: Takes, tops: tuple[int, ...] = TOPS) -> Table:
    """`takes` needs only the columns of `MATCHER_LABELS`."""
    rows = []
    for column, label in MATCHER_LABELS.items():
        ranks = takes[column][~np.isnan(takes[column])]
        rows.append([label, *(percent(ranks <= top) for top in tops), str(len(ranks))])
    for label, (first, second) in COMPARISONS.items():
        paired = ~np.isnan(takes[first] + takes[second])
        if paired.any():
            ours, theirs = takes[first][paired], takes[second][paired]
            tests = [_mcnemar(ours <= top, theirs <= top) for top in tops]
            count = str(paired.sum())
            rows.append([f"{label}: χ²", *(f"{test.chi_squared:.2f}" for test in tests), count])
            rows.append([f"{label}: p", *(p_value(test.p_value) for test in tests), count])
    return Table(
        "Accuracy by matcher",
        ["Matcher", *(f"Top {top} (%)" for top in tops), "Takes"],
        rows,
        "The contours’ ties are settled by lot; the alignment’s count against the right song. "
        "The melodic contour needs tap heights. "
        "Comparisons are McNemar’s test, with the exact two-sided p.",
    )


def memory_table(takes: Takes) -> Table:
    groups = {str(label): takes["memory"] == code for code, label in Task.Memory.choices}
    return _split("Accuracy by memory cue", "Tapped from", takes, groups)


def training_table(takes: Takes) -> Table:
    training = takes["training"]
    one_take_each = np.unique(takes["person"], return_index=True)[1]
    groups = {"Answered": ~np.isnan(training)}
    if quartiles := training_quartiles(training[one_take_each]):
        low, high = quartiles
        groups = {
            f"Lowest quartile (≤ {low:.2f})": training <= low,
            "Middle half": (low < training) & (training < high),
            f"Highest quartile (≥ {high:.2f})": training >= high,
        }
    groups["Not answered"] = np.isnan(training)
    return _split("Accuracy by instrument training", "Training (0–5)", takes, groups)


def familiarity_table(takes: Takes) -> Table:
    rating, (low, high) = takes["familiarity"], FAMILIARITY_BANDS
    groups = {
        f"Below {low}": rating < low,
        f"{low} to below {high}": (low <= rating) & (rating < high),
        f"{high} or more": rating >= high,
        "Not answered": np.isnan(rating),
    }
    return _split("Accuracy by familiarity", "Familiarity (0–5)", takes, groups)


def voice_table(study: Study, song: Song | None) -> Table:
    tasks = study.tasks.in_results().filter(sung=True, voice__isnull=False)
    if song is not None:
        tasks = tasks.filter(song=song)
    rows = tasks.values_list("score__rank", "voice__method", "voice__articulation", "voice__part")
    takes = np.fromiter(
        rows, [("rank", float), ("method", "U10"), ("articulation", "U10"), ("part", "U10")]
    )
    choices = {"method": Method, "articulation": Articulation, "part": VoiceTake.Part}
    groups = {
        str(label): takes[column] == value
        for column, options in choices.items()
        for value, label in options.choices
        if value in takes[column]
    }
    return _split("Accuracy of sung takes", "Method, articulation or part", takes, groups)


def _split(
    caption: str, heading: str, takes: Takes, groups: Mapping[str, NDArray[np.bool_]]
) -> Table:
    scored = ~np.isnan(takes["rank"])
    return Table(
        caption,
        [heading, *TOP_COLUMNS, "MRR", "Top 1, 95 % interval", "Takes"],
        [[label, *_measures(takes["rank"][group & scored])] for label, group in groups.items()],
        "By the default matcher. Intervals are Wilson’s, and treat takes as independent.",
    )


def _measures(ranks: NDArray[np.float64]) -> list[str]:
    tops = [percent(ranks <= top) for top in TOPS]
    if not len(ranks):
        return [*tops, NO_VALUE, NO_VALUE, "0"]
    _, low, high = estimate((ranks == 1).tolist())
    interval = f"{100 * low:.1f} to {100 * high:.1f}"
    return [*tops, f"{np.mean(1 / ranks):.3f}", interval, str(len(ranks))]


def _mcnemar(first: NDArray[np.bool_], second: NDArray[np.bool_]) -> McNemar:
    return mcnemar_of_counts(int((first & ~second).sum()), int((second & ~first).sum()))
