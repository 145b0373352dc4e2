"""Where participants come from, and where they go when they leave.

One mechanism serves every recruiter: a URL parameter holds the person's id, and each outcome has
an exit, which is a URL or a code. A preset supplies the names that a recruiter uses.
"""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import RegexValidator, URLValidator
from django.db import models


class Preset(NamedTuple):
    label: str
    id_parameter: str = ""
    kept_parameters: tuple[str, ...] = ()
    link_query: str = ""  # With the recruiter's own placeholders.
    code_url: str = ""  # Where a bare code is handed in.
    default_exit: str = ""
    advice: str = ""


PRESETS = {
    "link": Preset("A plain link or QR code", advice="Anyone who has the link can take part."),
    "prolific": Preset(
        "Prolific",
        id_parameter="PROLIFIC_PID",
        kept_parameters=("STUDY_ID", "SESSION_ID"),
        link_query="PROLIFIC_PID={{%PROLIFIC_PID%}}&STUDY_ID={{%STUDY_ID%}}"
        "&SESSION_ID={{%SESSION_ID%}}",
        code_url="https://app.prolific.com/submissions/complete?cc=",
        advice="Paste each of Prolific's completion codes, or its whole URL, as an exit.",
    ),
    "mturk": Preset(
        "Amazon Mechanical Turk",
        id_parameter="workerId",
        kept_parameters=("assignmentId", "hitId"),
        default_exit="{code}",
        advice="Use a survey-link task. Each worker gets a code of their own to paste into it, "
        "and is asked for their worker id if the link lacks it.",
    ),
    "sona": Preset(
        "SONA",
        id_parameter="id",
        link_query="id=%SURVEY_CODE%",
        advice="Paste SONA's client-side completion URL as the exit on completion.",
    ),
    "other": Preset("Another recruiter", advice="Name the URL parameter that holds their id."),
}

EXITS = ("exit_completed", "exit_no_consent", "exit_no_sound")
SONA_PLACEHOLDER = re.compile(r"(?<=survey_code=)X+\b", re.IGNORECASE)


def is_url(exit_text: str) -> bool:
    return exit_text.lower().startswith(("http://", "https://"))


def code_in(url: str) -> str:
    """Prolific's URL holds a code that people can also type in."""
    match = re.search(r"[?&]cc=([\w-]+)", url)
    return match[1] if match else ""


def validate_exit(text: str) -> None:
    plain = text.replace("{id}", "0").replace("{code}", "0")
    if "{" in plain or "}" in plain:
        raise ValidationError("The only placeholders are {id} and {code}.")
    if is_url(plain):
        URLValidator()(plain)
    elif not re.fullmatch(r"[\w-]{1,100}", plain):
        raise ValidationError("Give a URL that starts with https://, or a code without spaces.")


def exit_field(label: str, help_text: str) -> "models.CharField[str, str]":
    return models.CharField(
        label, max_length=500, blank=True, validators=[validate_exit], help_text=help_text
    )


class StudyRecruiting(models.Model):
    recruiter = models.CharField(
        max_length=10,
        choices=[(name, preset.label) for name, preset in PRESETS.items()],
        default="link",
    )
    id_parameter = models.CharField(
        max_length=50,
        blank=True,
        validators=[RegexValidator(r"\A[\w.-]+\Z", "Give only the name, such as participant_id.")],
        help_text="The URL parameter that holds a participant's id. Empty for the preset's.",
    )
    exit_completed = exit_field(
        "exit on completion",
        "A URL or a code, revealed once every take is stored. {id} stands for the recruiter's "
        "id, and {code} for a code of the participant's own.",
    )
    exit_no_consent = exit_field("exit without consent", "For those who decline to take part.")
    exit_no_sound = exit_field("exit without sound", "For those who cannot hear the sound check.")

    class Meta:
        abstract = True

    @property
    def preset(self) -> Preset:
        return PRESETS[self.recruiter]

    @property
    def recruiter_parameter(self) -> str:
        """Empty if participants need no id."""
        return self.id_parameter or self.preset.id_parameter

    @property
    def completion_exit(self) -> str:
        return self.exit_completed or self.preset.default_exit

    def clean(self) -> None:
        for name in EXITS:
            setattr(self, name, SONA_PLACEHOLDER.sub("{id}", getattr(self, name)))
        problems = {}
        if self.recruiter == "other" and not self.id_parameter:
            problems["id_parameter"] = "Name the parameter that holds a participant's id."
        if self.recruiter in ("prolific", "sona") and not self.exit_completed:
            problems["exit_completed"] = "Without this, nobody could be paid or credited."
        elif self.recruiter == "sona" and "{id}" not in self.exit_completed:
            problems["exit_completed"] = "SONA's URL must hold survey_code=XXXX or {id}."
        prize = code_in(self.completion_exit) or self.completion_exit
        for name in EXITS[1:]:
            if prize and prize in (getattr(self, name), code_in(getattr(self, name))):
                problems[name] = "This would give away the completion exit. Use another."
        if "{code}" in self.exit_no_consent:
            problems["exit_no_consent"] = "Someone who declines is not enrolled, so has no {code}."
        if problems:
            raise ValidationError(problems)
