"""What a study asks of each participant. The defaults are the protocol of the 2013 paper."""

import re
from typing import NamedTuple

from django.core.exceptions import ValidationError
from django.core.validators import MaxValueValidator, MinValueValidator
from django.db import models
from django.utils.translation import gettext

MAX_QUESTIONS = 30
MAX_ANSWER_LENGTH = 2000


class Method(models.TextChoices):
    HUMMED = "hummed", "Hummed"
    WHISTLED = "whistled", "Whistled"
    TA = "ta", "Sung to “ta”"
    OWN = "own", "Their own way"
    WORDS = "words", "Sung with the words"


class Articulation(models.TextChoices):
    LEGATO = "legato", "Legato"
    DETACHED = "detached", "Detached"


def parse_methods(text: str) -> list[str]:
    names = list(dict.fromkeys(re.findall(r"\w+", text.lower())))
    if not names or not set(names) <= set(Method.values):
        raise ValidationError(f"Name one or more of: {', '.join(Method.values)}.")
    return names


def validate_methods(text: str) -> None:
    parse_methods(text)


class Question(NamedTuple):
    text: str
    choices: list[str]  # Empty if the answer is free text.


def parse_questions(text: str) -> list[Question]:
    """One question a line, with any choices after it: `Do you sing? | Often | Never`."""
    questions = []
    for number, line in enumerate(text.splitlines(), start=1):
        if not line.strip():
            continue
        question, *choices = (part.strip() for part in line.split("|"))
        choices = list(dict.fromkeys(filter(None, choices)))
        if not question:
            raise ValidationError(f"Line {number} has choices but no question before them.")
        if len(choices) == 1:
            raise ValidationError(f"Line {number} has one choice. Give none, or at least two.")
        if len(line) > MAX_ANSWER_LENGTH:
            raise ValidationError(f"Line {number} is over {MAX_ANSWER_LENGTH} characters.")
        questions.append(Question(question, choices))
    if len(questions) > MAX_QUESTIONS:
        raise ValidationError(f"{len(questions)} questions is over the limit of {MAX_QUESTIONS}.")
    return questions


def validate_questions(text: str) -> None:
    parse_questions(text)


def default_consent() -> str:
    return gettext(
        "This study is about how people remember melodies. You will answer a few questions about "
        "yourself, then tap the melodies of some songs on your screen.\n\n"
        "We record your answers, the time and place of each tap, and the kind of device you use. "
        "We do not ask for your name or email address, and do not store your IP address.\n\n"
        "You must be 18 or older. Taking part is voluntary, and you may stop at any time. You "
        "will get a private link with which you can erase your data, now or later."
    )


def default_instructions() -> str:
    return gettext(
        "For each song, tap the melody that goes with the words: one tap for each note, in the "
        "song's rhythm, at any speed you like.\n\n"
        "Tap higher on the pad for higher notes, and lower for lower notes. A rough shape is "
        "enough.\n\n"
        "If you do not know a song, skip it. That tells us something too."
    )


def default_voice_consent() -> str:
    return gettext(
        "This study collects sung, hummed and whistled melodies, to improve music search. You "
        "will answer a few questions about yourself, then record some short melodies.\n\n"
        "We keep your answers, your recordings and the kind of device you use. Someone who knows "
        "you might recognise your voice. We do not ask for your name or email address, and do "
        "not store your IP address.\n\n"
        "You must be 18 or older. Taking part is voluntary, and you may stop at any time. You "
        "will get a private link with which you can erase your data, now or later."
    )


def default_voice_instructions() -> str:
    return gettext(
        "Find a quiet place. You will hear and see a short theme, then record it in a few "
        "different ways, at any pitch and speed you like. You need not be a good singer.\n\n"
        "If you do not know a song well enough, ask for another."
    )


class StudyDesign(models.Model):
    class Conditions(models.TextChoices):
        BOTH = "both", "From the lyrics, then after hearing the clip"
        LONG_TERM = "long_term", "From the lyrics only (long-term memory)"
        SHORT_TERM = "short_term", "After hearing the clip only (short-term memory)"

    class Mode(models.TextChoices):
        TAPS = "taps", "Tapped melodies"
        VOICE = "voice", "Sung, hummed or whistled melodies (needs HTTPS)"

    class Articulations(models.TextChoices):
        BOTH = "both", "Each method legato and detached"
        LEGATO = "legato", "Legato only"
        DETACHED = "detached", "Detached only"

    mode = models.CharField(
        "what to collect",
        max_length=5,
        choices=Mode,
        default=Mode.TAPS,
        help_text="A voice study has no memory conditions and no practice trials.",
    )
    voice_methods = models.CharField(
        "ways to perform a theme",
        max_length=100,
        default="hummed, whistled, ta, own",
        validators=[validate_methods],
        help_text="For a voice study. Any of: hummed, whistled, ta, own (their choice), words.",
    )
    voice_articulations = models.CharField(
        "articulations",
        max_length=10,
        choices=Articulations,
        default=Articulations.BOTH,
        help_text="For a voice study.",
    )
    own_songs = models.PositiveSmallIntegerField(
        "songs of their own choice",
        default=2,
        validators=[MaxValueValidator(20)],
        help_text="For a voice study: how many follow the given themes.",
    )
    conditions = models.CharField(
        "memory conditions", max_length=10, choices=Conditions, default=Conditions.BOTH
    )
    songs_per_participant = models.PositiveSmallIntegerField(
        null=True,
        blank=True,
        validators=[MinValueValidator(1), MaxValueValidator(1000)],
        help_text="Empty for all of them. Each person gets the songs with the fewest takes so far.",
    )
    time_limit_minutes = models.PositiveSmallIntegerField(
        "time limit in minutes",
        null=True,
        blank=True,
        default=45,
        validators=[MinValueValidator(1), MaxValueValidator(1440)],
        help_text="No new song starts after this much time in the study. Empty for no limit.",
    )
    practice_trials = models.PositiveSmallIntegerField(
        default=3,
        validators=[MaxValueValidator(3)],
        help_text="Up to 3, on nursery tunes. Practice stores no tasks.",
    )
    instructions = models.TextField(
        max_length=10_000, default=default_instructions, help_text="Shown before practice."
    )
    extra_questions = models.TextField(
        blank=True,
        validators=[validate_questions],
        help_text="One a line, asked after the paper's questionnaire. For a multiple choice, "
        "write: Do you sing? | Often | Sometimes | Never",
    )
    show_results = models.BooleanField(
        default=True, help_text="The last page shows which songs the computer recognised."
    )
    consent_text = models.TextField(
        max_length=20_000,
        default=default_consent,
        help_text="Use the wording that your ethics board approved. Each change is a new version.",
    )
    contact = models.CharField(
        max_length=200, blank=True, help_text="Whom participants can ask for help, and how."
    )

    class Meta:
        abstract = True

    def as_presented(self, name: str) -> object:
        """A field's value, except that unedited wording about taps gives way in a voice study."""
        value = getattr(self, name)
        if self.mode != self.Mode.VOICE or not isinstance(value, str):
            return value
        for_voice = {
            default_consent(): default_voice_consent(),
            default_instructions(): default_voice_instructions(),
        }
        return for_voice.get(value.replace("\r\n", "\n"), value)
