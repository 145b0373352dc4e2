import secrets
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import count
from typing import Any

from django import forms
from django.utils.text import slugify

from collection.models import Study
from collection.models.recruiting import EXITS, PRESETS
from qbtserver.console.forms.fields import LinesField

LONG_TEXTS = {"consent_text": 7, "instructions": 8, "extra_questions": 4}  # With their rows.
TEXT_BOXES = {name: forms.Textarea({"rows": rows}) for name, rows in LONG_TEXTS.items()}

# Heading, what it holds, and its fields. All but the first start folded.
SECTIONS = (
    ("Title and consent", "", ("title", "contact", "consent_text")),
    (
        "Design",
        "taps or voice, conditions, length",
        ("mode", "conditions", "songs_per_participant", "time_limit_minutes", "practice_trials"),
    ),
    (
        "Voice",
        "methods, articulations, own songs",
        ("voice_methods", "voice_articulations", "own_songs"),
    ),
    ("Wording", "instructions, extra questions", ("instructions", "extra_questions")),
    ("Recruiting", "Prolific, MTurk, SONA", ("recruiter", *EXITS, "id_parameter")),
    ("More", "link, results page, the 2013 app", ("slug", "show_results", "legacy_client")),
)
FIELDS = [name for _, _, names in SECTIONS for name in names]


@dataclass
class Section:
    heading: str
    summary: str
    fields: list[forms.BoundField]

    @property
    def has_errors(self) -> bool:
        return any(field.errors for field in self.fields)


class NewStudyForm(forms.Form):
    title = forms.CharField(
        max_length=200, help_text="Participants see it. You can change it later."
    )

    mode = forms.ChoiceField(
        label="What to collect",
        choices=Study.Mode.choices,
        initial=Study.Mode.TAPS,
        widget=forms.RadioSelect,
    )

    def free_slug(self) -> str:
        stem = slugify(self.cleaned_data["title"])[:40].strip("-") or "study"
        taken = set(Study.objects.filter(slug__startswith=stem).values_list("slug", flat=True))
        slugs = (stem if number == 1 else f"{stem}-{number}" for number in count(1))
        return next(slug for slug in slugs if slug not in taken)


class StudyForm(forms.ModelForm):
    legacy_client = forms.BooleanField(
        required=False,
        label="Also take data from the 2013 iOS app",
        help_text="Its base URL appears on the overview. Turning this off retires that URL.",
    )

    class Meta:
        model = Study
        fields = FIELDS
        field_classes = dict.fromkeys(LONG_TEXTS, LinesField)
        widgets = {"recruiter": forms.RadioSelect, **TEXT_BOXES}
        labels = {"slug": "Link name"}

    def __init__(self, *args: Any, **kwargs: Any) -> None:
        super().__init__(*args, **kwargs)
        wording = {name: self.instance.as_presented(name) for name in LONG_TEXTS}
        self.initial = {**self.initial, **wording, "legacy_client": bool(self.instance.legacy_key)}
        self.fields["recruiter"].choices = [  # type: ignore[attr-defined]
            (name, f"{preset.label}. {preset.advice}") for name, preset in PRESETS.items()
        ]
        # Participants' private links, by which they withdraw, hold the slug.
        if self.instance.enrolments.filter(preview=False).exists():
            self.fields["slug"].disabled = True
            self.fields["slug"].help_text = "Fixed, now that participants have links with it."

    def clean(self) -> dict[str, Any] | None:
        # Unedited wording stays as it is stored, so that it follows a change of mode.
        for name in LONG_TEXTS:
            if self.cleaned_data.get(name) == self.initial[name]:
                self.cleaned_data[name] = getattr(self.instance, name)
        return super().clean()

    def sections(self) -> Iterator[Section]:
        for heading, summary, names in SECTIONS:
            yield Section(heading, summary, [self[name] for name in names])

    def save(self, commit: bool = True) -> Study:
        if "legacy_client" in self.changed_data:
            wanted = self.cleaned_data["legacy_client"]
            self.instance.legacy_key = secrets.token_urlsafe(24) if wanted else None
        return super().save(commit)


class StatusForm(forms.Form):
    status = forms.ChoiceField(
        choices=[choice for choice in Study.Status.choices if choice[0] != Study.Status.DRAFT]
    )


class LabForm(forms.Form):
    experimenter_id = forms.CharField(
        max_length=100, label="Experimenter’s id, stored with each task", label_suffix=""
    )
