"""One song's takes, drawn: contours by training (Figure 3) and tap times (Figure 4).

As in the paper, the song is named in the caption and not in the drawing, so no title needs a font.
"""

import io
import threading
from collections.abc import Callable
from typing import Any

import numpy as np
from matplotlib import rc_context
from matplotlib.axes import Axes
from matplotlib.collections import LineCollection
from matplotlib.figure import Figure
from numpy.typing import NDArray

from collection.formats.notes import Notes
from collection.models import Song, Study, Task
from collection.models.tasks import TaskQuerySet
from qbtserver.console.analysis.takes import training_quartiles

Floats = NDArray[np.float64]

TAKE_COLOUR = "#1f5fb0"
TRUTH_COLOUR = "#d1281c"
SCREEN_DPI, PRINT_DPI = 130, 300
# Past this, an SVG or PDF file holds the takes as an image, as no editor could open their shapes.
MAX_VECTOR_TAPS = 20_000
STYLE: dict[Any, Any] = {
    "axes.spines.right": False,
    "axes.spines.top": False,
    "axes.titlesize": "medium",
    "pdf.fonttype": 42,  # Publishers refuse the default Type 3 fonts.
}

# matplotlib's style is shared by every thread.
_drawing = threading.Lock()


def render_figure(
    name: str, study: Study, song: Song, file_format: str, *, for_screen: bool
) -> bytes:
    takes = study.tasks.filter(song=song, tap_count__gt=1).in_results()
    melody = song.ground_truth()
    file = io.BytesIO()
    with _drawing, rc_context(STYLE):
        figure = FIGURES[name](takes, melody.notes if melody else None)
        figure.savefig(file, format=file_format, dpi=SCREEN_DPI if for_screen else PRINT_DPI)
    return file.getvalue()


def contours(takes: TaskQuerySet, truth: Notes | None) -> Figure:
    """Short-term memory takes, or every take of a study that has none."""
    short_term = takes.filter(with_music=Task.Memory.SHORT_TERM)
    rows = (short_term if short_term.exists() else takes).values_list(
        "user__instrument_training", "tap_data", "tap_y_data"
    )
    training = np.array([row[0] for row in rows], dtype=float)
    panels = {"All participants": np.full(len(rows), True)}
    if quartiles := training_quartiles(training):
        low, high = quartiles
        panels = {
            f"(a) Highest quartile of instrument training (≥ {high:.2f})": training >= high,
            f"(b) Lowest quartile of instrument training (≤ {low:.2f})": training <= low,
        }
    figure, all_axes = _stacked(len(panels))
    for axes, (title, members) in zip(all_axes, panels.items(), strict=True):
        chosen = [row for row, member in zip(rows, members, strict=True) if member]
        lines = [_contour(times, heights) for _, times, heights in chosen if any(heights)]
        opacity = min(0.6, 3 / np.sqrt(len(lines) + 1))
        label = f"Takes ({len(lines)})"
        drawn = LineCollection(lines, color=TAKE_COLOUR, alpha=opacity, lw=0.8, label=label)
        drawn.set_rasterized(sum(map(len, lines)) > MAX_VECTOR_TAPS)
        axes.add_collection(drawn)
        if truth is not None and truth.pitches is not None:
            x, y = _contour(truth.onsets, truth.pitches).T
            axes.plot(x, y, "o-", color=TRUTH_COLOUR, lw=1.8, ms=3.5, label="Ground truth")
        axes.set(title=title, xlim=(-0.01, 1.01), ylim=(-0.04, 1.2), yticks=(0, 0.5, 1))
        axes.set(xlabel="Time (share of the take)", ylabel="Height (share of the range)")
        axes.legend(loc="upper right", ncols=2, frameon=False, borderaxespad=0)
    return figure


def timing(takes: TaskQuerySet, truth: Notes | None) -> Figure:
    """A row of marks for each take, shortest first, above the ground truth's."""
    onsets = [np.subtract(times, times[0]) for times in takes.values_list("tap_data", flat=True)]
    onsets.sort(key=np.max)
    rows = np.repeat(np.arange(len(onsets)) + 1, [len(times) for times in onsets])
    mark = float(np.clip(130 / (len(onsets) + 1), 0.8, 9))
    panels: list[tuple[str, str, Callable[[Floats], Floats]]] = [
        ("(a) Absolute tap times", "Seconds from the first tap", np.asarray),
        ("(b) Normalised by each take’s length", "Time (share of the take)", _normalised),
    ]
    figure, all_axes = _stacked(len(panels))
    for axes, (title, unit, scaled) in zip(all_axes, panels, strict=True):
        x = np.concatenate([np.empty(0), *map(scaled, onsets)])
        axes.plot(x, rows, "|", color=TAKE_COLOUR, ms=mark, rasterized=len(x) > MAX_VECTOR_TAPS)
        if truth is not None:
            below = np.full(len(truth), -0.04 * len(onsets))
            axes.plot(scaled(truth.onsets), below, "|", color=TRUTH_COLOUR, ms=9, mew=1.5)
        axes.set(title=title, xlabel=unit, ylabel="Take")
        axes.locator_params("y", integer=True)
    return figure


FIGURES = {"contours": contours, "timing": timing}


def _stacked(count: int) -> tuple[Figure, list[Axes]]:
    """Fixed margins, because a layout engine would draw everything twice."""
    height = 3.0 * count
    margins = {"left": 0.1, "right": 0.98, "top": 1 - 0.35 / height, "bottom": 0.55 / height}
    figure = Figure(figsize=(7, height))
    grid = figure.add_gridspec(count, 1, hspace=0.45, **margins)
    return figure, [figure.add_subplot(grid[row]) for row in range(count)]


def _contour(times: Any, heights: Any) -> Floats:
    """Shape (taps, 2), without the taps that have no height."""
    points = np.array([times, heights], dtype=float)
    x, y = points[:, ~np.isnan(points[1])]
    return np.column_stack([_normalised(x), _normalised(y)])


def _normalised(values: Floats) -> Floats:
    """Stretched from 0 to 1, or in the middle if all are equal."""
    spread = np.ptp(values)
    return (values - values.min()) / spread if spread else np.full(len(values), 0.5)
