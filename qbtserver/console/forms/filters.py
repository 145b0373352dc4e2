"""The filters above a study's lists. They come from the URL, and a wrong one matches nothing."""

from django import forms
from django.db.models import Q, QuerySet

from collection.models import Enrolment, Participant, Study, Task
from collection.studies.watching import enrolments_of, find_enrolments
from collection.tasks.flags import FLAGS
from qbtserver.console.progress import PERFORMED

TAKE_KINDS = {
    "": ("In the results", Q(preview=False, excluded=False) & PERFORMED),
    "missed": ("Not ranked first", Q(preview=False, excluded=False, score__rank__gt=1)),
    "skipped": ("Skipped", Q(preview=False) & ~PERFORMED),
    "excluded": ("Excluded", Q(excluded=True)),
    "previews": ("Previews", Q(preview=True)),
    "all": ("All but previews", Q(preview=False)),
}
PARTICIPANT_KINDS = {
    "": ("Everyone", Q(preview=False)),
    **{
        name: (label, Q(preview=False, enrolment__outcome=name))
        for name, label in Enrolment.Outcome.choices
        if name != Enrolment.Outcome.WITHDRAWN
    },
    "kept_aside": ("With uploads kept aside", Q(preview=False, refused_uploads__isnull=False)),
    "previews": ("Previews", Q(preview=True)),
}


def _menu(label: str, choices: list[tuple[object, object]]) -> forms.ChoiceField:
    return forms.ChoiceField(
        choices=choices, required=False, widget=forms.Select({"aria-label": label})
    )


def _search_box(label: str) -> forms.CharField:
    box = forms.SearchInput({"placeholder": label, "aria-label": label})
    return forms.CharField(max_length=255, required=False, widget=box)


class TakeFilter(forms.Form):
    q = _search_box("Song title")
    show = _menu("Show", [(name, label) for name, (label, _) in TAKE_KINDS.items()])
    memory = _menu("Memory cue", [("", "Either cue"), *Task.Memory.choices])
    flag = _menu("Flag", [("", "Any flags"), *((name, FLAGS[name].label) for name in FLAGS)])

    def tasks(self, study: Study) -> QuerySet[Task]:
        if not self.is_valid():
            return study.tasks.none()
        wanted = self.cleaned_data
        tasks = study.tasks.filter(TAKE_KINDS[wanted["show"]][1])
        if title := wanted["q"]:
            exact = study.songs.filter(song_title=title).exists()
            lookup = Q(song=title) if exact else Q(song__song_title__icontains=title)
            tasks = tasks.filter(lookup)
        if wanted["memory"]:
            tasks = tasks.filter(with_music=wanted["memory"])
        if wanted["flag"]:
            tasks = tasks.filter(flags__contains=wanted["flag"])
        return tasks


class ParticipantFilter(forms.Form):
    q = _search_box("Recruiter’s id, user id or code")
    show = _menu("Show", [(name, label) for name, (label, _) in PARTICIPANT_KINDS.items()])

    def participants(self, study: Study, *, by_recruiter_id: bool) -> QuerySet[Participant]:
        if not self.is_valid():
            return study.participants.none()
        people = study.participants.filter(PARTICIPANT_KINDS[self.cleaned_data["show"]][1])
        if text := self.cleaned_data["q"]:
            matches = Q(user_id__istartswith=text)
            if by_recruiter_id:
                matches |= Q(enrolment__in=find_enrolments(study, text))
            people = people.filter(matches)
        return study.participants.filter(pk__in=people)


class PaymentFilter(forms.Form):
    q = _search_box("Recruiter’s id or code")
    show = _menu("Outcome", [("", "Any outcome"), *Enrolment.Outcome.choices])

    def enrolments(self, study: Study) -> QuerySet[Enrolment]:
        if not self.is_valid():
            return study.enrolments.none()
        enrolments = enrolments_of(study)
        if text := self.cleaned_data["q"]:
            enrolments = enrolments.filter(pk__in=find_enrolments(study, text))
        if outcome := self.cleaned_data["show"]:
            enrolments = enrolments.filter(outcome=outcome)
        return enrolments
