"""What people said: the questionnaire (Table 2) and whether the music helped (Table 3)."""

from collections import Counter
from statistics import fmean
from typing import Any

import numpy as np
from django.db.models import IntegerChoices

from collection.models import Participant, Study, Task
from qbtserver.console.analysis.table import NO_VALUE, Table, percent
from qbtserver.console.analysis.takes import Results

COMMONEST_SHOWN = 5

QUESTIONS = {
    "age": "Age",
    "gender": "Gender",
    "native_language": "Native language",
    "listening_habits": "Music listening (0–5)",
    "instrument_training": "Instrument training (0–5)",
    "theory_training": "Theory training (0–5)",
    "handedness": "Handedness",
    "tone_deaf": "Tone-deaf",
    "arrhythmic": "Arrhythmic",
    "specific_training": "Specific training",
}
CODES: dict[str, type[IntegerChoices]] = {
    "handedness": Participant.Handedness,
    "tone_deaf": Participant.YesNo,
    "arrhythmic": Participant.YesNo,
}
HELPFULNESS: dict[int, str] = {
    Task.AudioHelpful.MORE_DETAIL: "Yes: remembered more details",
    Task.AudioHelpful.WRONG_SONG: "Yes: had thought of a different song",
    Task.AudioHelpful.RECOGNISED: "Yes: recognised it only on hearing it",
    Task.AudioHelpful.KNEW_IT: "No: already knew it well",
    Task.AudioHelpful.STILL_UNKNOWN: "No: unfamiliar, and once was not enough",
    Task.AudioHelpful.LEARNED_IT: "Yes: unfamiliar, but could tap it after hearing it",
}


def participants_table(study: Study, results: Results) -> Table:
    with_takes = set(np.union1d(results.takes["person"], results.sung["person"]).tolist())
    everyone = study.participants.values("pk", *QUESTIONS)
    people = [person for person in everyone if person["pk"] in with_takes]
    rows = []
    for field, label in QUESTIONS.items():
        answers = [person[field] for person in people if person[field] not in (None, "")]
        rows.append([label, _summary(field, answers), str(len(answers))])
    note = f"Participants with at least one take in these results: {len(people)}."
    return Table("Participants", ["Question", "Answers", "Answered"], rows, note)


def helpfulness_table(results: Results) -> Table:
    takes = results.takes
    answered = (takes["memory"] == Task.Memory.SHORT_TERM) & (takes["helpful"] > 0)
    groups = [takes["helpful"][answered & group] for group in (results.recalled, ~results.recalled)]
    rows = [
        [label, *(percent(answers == code) for answers in groups)]
        for code, label in HELPFULNESS.items()
    ]
    rows.append(["Answers", *(str(len(answers)) for answers in groups)])
    return Table(
        "Did hearing the music help?",
        ["Answer", "With long-term (%)", "Without long-term (%)"],
        rows,
        "Short-term memory takes, by whether the person also tapped the song before hearing it.",
    )


def _summary(field: str, answers: list[Any]) -> str:
    if not answers:
        return NO_VALUE
    if field == "specific_training":
        return "Free text, in the export"
    if field in CODES:
        labels = dict(CODES[field].choices)
        return _commonest([str(labels[code]) for code in answers])
    if isinstance(answers[0], str):
        return _commonest(answers)
    return f"{min(answers):.3g} to {max(answers):.3g}, mean {fmean(answers):.2f}"


def _commonest(texts: list[str]) -> str:
    counts = Counter(text.strip().capitalize() for text in texts).most_common(COMMONEST_SHOWN)
    if others := len(texts) - sum(count for _, count in counts):
        counts.append(("others", others))
    return ", ".join(f"{text} {count}" for text, count in counts)
