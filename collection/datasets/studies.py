"""Which study each part of a data set goes into."""

from itertools import count, islice

from django.utils.text import slugify

from collection.datasets.dataset import Dataset
from collection.models import Study
from collection.records.names import user_ids
from collection.studies.erasing import was_erased

SLUG_LENGTH = 45  # Leaves room for a number.
SAMPLE = 200


class Studies:
    """Keyed by the data set's own slugs. A new study is closed, and is unsaved until `save`."""

    def __init__(self, dataset: Dataset, name: str, chosen: str | None) -> None:
        self._name, self._chosen = name, chosen
        self._titles = {
            r.fields["study"]: r.fields.get("title") for r in dataset.records("studies")
        }
        self._members: dict[str | None, list[str]] = {key: [] for key in self._titles}
        for record in dataset.records("users"):
            members = self._members.setdefault(record.fields.get("study"), [])
            members.append(record.fields["user_id"] or "")
        # Tasks that name no known user belong to the first study.
        self.default_key = next(iter(self._members), None)
        if not self._titles:
            named = (record.fields.get("user_id") or "" for record in dataset.records("tasks"))
            self._members.setdefault(self.default_key, []).extend(islice(named, SAMPLE))
        self._by_slug: dict[str, Study] = {}
        self.by_key = {key: self._place(key) for key in self._members}
        self.all = list(self._by_slug.values())
        self.existing = [study for study in self.all if study.pk]
        self.new = [study for study in self.all if not study.pk]

    def save(self) -> None:
        for study in self.new:
            study.save()

    def _place(self, key: str | None) -> Study:
        if self._chosen:
            stored = Study.objects.filter(slug=self._chosen).first()
            return self._by_slug.setdefault(self._chosen, stored or self._new(self._chosen, key))
        stem = slugify(key or self._name)[:SLUG_LENGTH] or "imported"
        first = key if key and key.lower() == slugify(key) and len(key) <= 50 else stem
        for number in count(1):
            slug = first if number == 1 else f"{stem}-{number}"
            stored = Study.objects.filter(slug=slug).first()
            if slug not in self._by_slug and (stored is None or self._is_the_same(stored, key)):
                break
        return self._by_slug.setdefault(slug, stored or self._new(slug, key))

    def _new(self, slug: str, key: str | None) -> Study:
        title = (self._titles.get(key) or slug).replace("\0", "")[:200]
        return Study(slug=slug, title=title, status=Study.Status.CLOSED)

    def _is_the_same(self, study: Study, key: str | None) -> bool:
        """Judged by their people: a study that only shares the slug has other owners."""
        members = [each for each in self._members[key] if each and "\0" not in each]
        if not members:
            return (
                study.title == self._new(study.slug, key).title and not study.participants.exists()
            )
        ids = [alias for each in members[:SAMPLE] for alias in islice(user_ids(each), 3)]
        return study.participants.filter(user_id__in=ids).exists() or was_erased(study, members[0])
