"""Where fitting starts, and what it is drawn back to: a model set by common sense."""

from .model import TapModel
from .tables import STEP_NAMES, STEP_TAPS

MATCHED_TAP = -1.5  # A tap that falls exactly on a note is evidence for the song.
STEP_PRICES = (0, 1.8, 3.6, 3, 5, 2)

TAP_TERMS = {
    # The first interval only sets the tempo, and the next few are judged by a rough one.
    "sharpness": {"constant": 0.7, "seconds": 0.2, "early": -0.6, "first": -1.5},
    "gain": {"constant": -0.9, "early": 0.4, "first": 0.8},
    "reach": {"constant": -1.3, "first": 1.6},
    "ceiling": {"constant": 1},
    "slope": {"constant": -0.3},
}
NOTE_TERMS = {
    # People cut long notes and rests short, and that says little of their tempo.
    "short": {"constant": 1, "over_usual": -0.2, "far_over_usual": -0.3},
    "long": {"constant": 1},
    "gain": {"constant": 1, "far_over_usual": -0.3},
}
# They leave out short notes more readily than long ones, and those off the beat most of all.
OMISSION = {"seconds": 0.8, "very_short": -0.5, "ends_short": -0.4, "on_beat": 0.7}

PRIOR = TapModel.from_weights(
    {
        "taps": {
            step: TAP_TERMS | {"price": {"constant": price + MATCHED_TAP * taps}}
            for step, price, taps in zip(STEP_NAMES, STEP_PRICES, STEP_TAPS, strict=True)
        },
        "notes": {
            step: NOTE_TERMS | {"price": OMISSION if step.startswith("omit") else {}}
            for step in STEP_NAMES
        },
        "edges": {
            "start": {
                "constant": 7.5,
                "first_note": -5.5,
                "second_note": -3,
                "long_before": -1.8,
                "theme": -0.5,
                "melody_length": 0.5,
            },
            "leave": {"constant": 4, "last_note": -4},
        },
        "path": {
            "tempo_off_by_8_percent": 0.5,
            "tempo_off_by_20_percent": 0.5,
            "tempo_off_by_half": 0.5,
            "tempo_squared": 0.5,
            "repeated_slips": -0.8,
        },
        "confidence": {"constant": -2, "fit": 1, "lead": 1, "log_lead": 0.5},
    }
)
