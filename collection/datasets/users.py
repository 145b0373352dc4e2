"""A data set's participants: who is here already, and what the others' ids will be."""

from collections import defaultdict

from collection.datasets.dataset import Dataset, Record
from collection.datasets.inserting import Inserter, id_of
from collection.datasets.report import Report
from collection.datasets.studies import Studies
from collection.models import Answer, Participant, RefusedUpload, Study
from collection.records.names import read_user_id, user_ids
from collection.records.rows import answers_of, kept_aside, read_answers
from collection.records.values import Remarks, read_columns
from collection.studies.erasing import was_erased

PERMISSIONS = ("preview", "may_reuse", "may_publish")


class Users:
    """Keyed by the data set's own ids, with None for the erased. Only `save` writes."""

    def __init__(self, dataset: Dataset, studies: Studies, report: Report, app_codes: bool) -> None:
        self._studies, self._report = studies, report
        self._by_key: dict[str, Participant | None] = {}
        self.by_id: dict[str, Participant] = {}
        self._new: list[Participant] = []
        self._answered: list[Participant] = []
        self._aside: list[RefusedUpload] = []
        self._listed = {record.fields["user_id"] for record in dataset.records("users")}
        for record in dataset.records("users"):
            self._read(record, app_codes)
        self._extra_answers = defaultdict(list)
        for record in dataset.records("answers"):
            remarks = Remarks()
            columns = read_columns(
                Answer, ("position", "question", "answer"), record.fields, remarks
            )
            report.review(record, remarks)
            self._extra_answers[read_user_id(record.fields, remarks)].append(columns)

    def named(self, key: str) -> Participant | None:
        """Someone whom the users table lacks gets a placeholder, with no answers."""
        if key not in self._by_key:
            studies = self._studies
            self._by_key[key] = self._place(key, studies.by_key[studies.default_key], {})
            self._report.note(f"The user {key} is not among the users, so has no answers.")
        return self._by_key[key]

    def save(self) -> None:
        Inserter(Participant).insert(self._new)
        Participant.objects.bulk_update(self._answered, Participant.QUESTIONS, batch_size=100)
        Answer.objects.bulk_create(
            (
                Answer(participant=participant, **columns)
                for key, participant in self._by_key.items()
                if participant
                for columns in self._extra_answers[key]
                if "position" in columns
            ),
            ignore_conflicts=True,
        )
        for upload in self._aside:
            upload.participant_id = upload.participant.pk
        RefusedUpload.objects.bulk_create(self._aside, ignore_conflicts=True)
        self._report.kept_aside += len(self._aside)
        self._report.new["users"] = len(self._new)
        self._report.already_here["users"] = len(self.by_id) - len(self._new)
        self._report.handedness.update(each.handedness for each in self.by_id.values())

    def _read(self, record: Record, app_codes: bool) -> None:
        remarks = Remarks()
        key = read_user_id(record.fields, remarks)
        answers = read_answers(record.fields, remarks, app_codes=app_codes)
        if key not in self._by_key:
            given = read_columns(Participant, PERMISSIONS, record.fields, remarks) | answers
            study = self._studies.by_key[record.fields.get("study")]
            self._by_key[key] = self._place(key, study, {"pk": id_of(record), **given})
        participant = self._by_key[key]
        if participant is None:
            return
        if answers and not answers_of(participant):
            for name, answer in answers.items():
                setattr(participant, name, answer)
            if not participant._state.adding:
                self._answered.append(participant)
        elif _given(answers_of(participant)) != _given(answers):
            remarks.losses.append("This user already has other answers, which are kept.")
        self._report.review(record, remarks)
        if remarks:
            self._aside.append(kept_aside(participant, record.table, record.as_it_came(), remarks))

    def _place(self, key: str, study: Study, given: dict[str, object]) -> Participant | None:
        for user_id in user_ids(key):
            if user_id in self.by_id or (user_id != key and user_id in self._listed):
                continue
            if study.pk and was_erased(study, user_id):
                self._report.erased["users"] += 1
                return None
            participant = Participant.objects.filter(user_id=user_id).first()
            if participant is None:
                participant = Participant(user_id=user_id, study=study, **given)
                self._new.append(participant)
                if user_id != key:
                    self._report.note(f"Another study has the user {key}, so this is {user_id}.")
            elif participant.study_id != study.pk:
                continue
            self.by_id[user_id] = participant
            return participant
        raise AssertionError("The ids never run out.")


def _given(answers: dict[str, object]) -> dict[str, object]:
    """CSV cannot tell an empty answer from none."""
    return {name: answer for name, answer in answers.items() if answer != ""}
