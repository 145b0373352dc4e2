"""How each participant's session went: what they agreed to, were shown, and sent besides tasks."""

from collections.abc import Iterator
from functools import cache

from django.db.models import QuerySet

from collection.models import (
    Answer,
    ConsentVersion,
    DesignVersion,
    Enrolment,
    RefusedUpload,
    Trial,
)
from collection.models.design import parse_questions
from collection.studies.watching import with_payment_facts
from qbtserver.console.exports.files import File
from qbtserver.console.exports.schema.details import STUDY
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import BATCH, Column, InRelease, Kind, Row, Table

PARTICIPANT = Column(
    "user_id", Kind.TEXT, "Joins `users`.", "participant__user_id", InRelease.FRESH_ID
)
OUTCOME = Column("outcome", Kind.TEXT, f"One of {', '.join(Enrolment.Outcome.values)}.")
EXPECTED_TASKS = Column("expected_tasks", Kind.INTEGER, "How many the session called for.")
SECONDS_SPENT = Column("seconds_spent", Kind.INTEGER, "Without long breaks.")
VERSION = Column("version", Kind.INTEGER, "Counts from 1 within the study.", "number")

SESSIONS = Table(
    "sessions",
    "A row for each participant who enrolled in a browser.",
    lambda selection: Enrolment.objects.filter(participant__in=selection.users()),
    (
        PARTICIPANT,
        Column("session_id", Kind.TEXT, "As in `tasks`.", release=InRelease.FRESH_ID),
        Column("consent_version", Kind.INTEGER, "Joins `consents.version`.", "consent__number"),
        Column("design_version", Kind.INTEGER, "Joins `designs.version`.", "design__number"),
        Column("consented_at", Kind.TIME, "When they enrolled.", "created_at", InRelease.EMPTIED),
        Column("voice_consent", Kind.FLAG, "They agreed to be recorded."),
        Column("ended_at", Kind.TIME, "When the session ended.", release=InRelease.EMPTIED),
        OUTCOME,
        EXPECTED_TASKS,
        SECONDS_SPENT,
    ),
)

TRIALS = Table(
    "trials",
    "Each song that a participant was given, as it stood at the time.",
    lambda selection: Trial.objects.filter(participant__in=selection.users()),
    (
        PARTICIPANT,
        Column("task_order", Kind.INTEGER, "As in `tasks`.", "position"),
        Column("song_title", Kind.TEXT, "Joins `songs`.", "song__song_title"),
        Column("shown_title", Kind.TEXT, "The title then.", "stimulus__title"),
        Column("lyrics", Kind.TEXT, "The lyrics then.", "stimulus__lyrics", InRelease.EMPTIED),
        Column(
            "recording",
            Kind.TEXT,
            "The SHA-256 of the audio. Empty if the notes were synthesised.",
            "stimulus__recording__sha256",
        ),
        Column("plays", Kind.INTEGER, "Times that the clip started."),
        Column("finished_at", Kind.TIME, "When its last step ended.", release=InRelease.EMPTIED),
    ),
)


def answers(selection: Selection) -> Iterator[Row]:
    @cache
    def choices(questions: str | None) -> set[tuple[str, str]]:
        asked = parse_questions(questions or "")
        return {(question.text, choice) for question in asked for choice in question.choices}

    rows = Answer.objects.filter(participant__in=selection.users()).order_by("pk")
    offered = "participant__enrolment__design__extra_questions"
    columns = ("participant__user_id", "position", "question", "answer", offered)
    for *row, questions in rows.values_list(*columns).iterator(BATCH):
        if not selection.release or tuple(row[2:]) in choices(questions):
            yield row


ANSWERS = Table(
    "answers",
    "Replies to the study's extra questions. A release holds only those picked from a list.",
    answers,
    (
        PARTICIPANT,
        Column("position", Kind.INTEGER, "The question's place among them."),
        Column("question", Kind.TEXT, "As it was asked."),
        Column("answer", Kind.TEXT, "A choice, or free text."),
    ),
)

CONSENTS = Table(
    "consents",
    "Each wording of the consent form.",
    lambda selection: ConsentVersion.objects.filter(study__in=selection.studies()),
    (STUDY, VERSION, Column("consent_text", Kind.TEXT, "As it was shown.")),
    releasable=False,
)

DESIGNS = Table(
    "designs",
    "Each version of a study's design.",
    lambda selection: DesignVersion.objects.filter(study__in=selection.studies()),
    (
        STUDY,
        VERSION,
        Column("mode", Kind.TEXT, "What was collected: taps or voice."),
        Column("conditions", Kind.TEXT, "The memory conditions: both, long_term or short_term."),
        Column("songs_per_participant", Kind.INTEGER, "Empty for all of them."),
        Column("time_limit_minutes", Kind.INTEGER, "Empty for no limit."),
        Column("practice_trials", Kind.INTEGER, "Practice makes no tasks."),
        Column("voice_methods", Kind.TEXT, "In a voice study, the ways to perform a theme."),
        Column("voice_articulations", Kind.TEXT, "In a voice study: both, legato or detached."),
        Column("own_songs", Kind.INTEGER, "In a voice study, the songs of their own choice."),
        Column("instructions", Kind.TEXT, "As they were shown.", release=InRelease.EMPTIED),
        Column("extra_questions", Kind.TEXT, "One a line.", release=InRelease.EMPTIED),
    ),
)


def kept_aside(selection: Selection) -> QuerySet[RefusedUpload]:
    return RefusedUpload.objects.filter(participant__in=selection.users()).order_by("pk")


def kept_bodies(selection: Selection) -> Iterator[File]:
    for pk, body in kept_aside(selection).values_list("pk", "body").iterator(1):
        yield File(f"kept_aside/{pk}.txt", bytes(body))


KEPT_ASIDE = Table(
    "kept_aside",
    "Uploads that could not be stored, or not wholly. Each is in `kept_aside/ID.txt` as it came.",
    kept_aside,
    (
        Column("id", Kind.INTEGER, "The name of its file."),
        PARTICIPANT,
        Column("path", Kind.TEXT, "Where it was sent."),
        Column("content_type", Kind.TEXT, "What it claimed to be."),
        Column("reason", Kind.TEXT, "What was wrong with it."),
        Column("received_at", Kind.TIME, "When it arrived."),
    ),
    releasable=False,
    attachments=kept_bodies,
)

PAYMENTS = Table(
    "payments",
    "A row for each enrolment, for paying people. It holds personal data: do not publish it.",
    lambda selection: with_payment_facts(
        Enrolment.objects.filter(study__in=selection.studies(), preview=False)
    ),
    (
        Column("study", Kind.TEXT, "The last part of the study's link.", "study__slug"),
        Column("recruiter_id", Kind.TEXT, "Empty after a withdrawal, or with a plain link."),
        Column("parameters", Kind.JSON, "The recruiter's other ids.", "recruit__parameters"),
        Column("completion_code", Kind.TEXT, "Their own code, if the study's exit shows one."),
        OUTCOME,
        EXPECTED_TASKS,
        Column("received_tasks", Kind.INTEGER, "How many the server holds."),
        Column("refused_uploads", Kind.INTEGER, "How many uploads are kept aside."),
        SECONDS_SPENT,
    ),
    releasable=False,
)
