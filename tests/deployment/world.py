"""A study with something of every kind in it, and people who should and should not see it."""

import uuid
from collections import defaultdict

from django.core.files.base import ContentFile
from django.test import Client
from rest_framework.authtoken.models import Token

from collection.models import RefusedUpload, Stimulus, VoiceTake
from collection.studies.enrolling import enrol
from collection.studies.progress import Report, advance
from collection.studies.steps import opening_parts
from qbtserver.console.models import Survey
from retrieval.scorer import Scorer
from tests.factories import make_account, make_song, make_study, make_task

ACCOUNTS = {"other owner", "analyst", "owner", "administrator"}


class World:
    def __init__(self):
        self.accounts = {
            role: make_account(role.replace(" ", "-"), is_superuser=role == "administrator")
            for role in ACCOUNTS
        }
        owner = self.accounts["owner"]
        song = make_song("Unreleased", published=False, owner=owner, lyrics="classified lyrics")
        song.score_image.save("score.png", ContentFile(b"a score"))
        study = make_study("theirs", [song, make_song()], owner, id_parameter="id")
        study.analysts.add(self.accounts["analyst"])
        Survey.objects.create(study=study).songs.add(song)
        other_study = make_study("mine", owner=self.accounts["other owner"])

        subject, _ = self.join(study, recruiter_id="RECRUIT1")
        subject.native_language = "Klingon"
        subject.save()
        task = make_task(subject, song, upload_id="their-upload")
        VoiceTake.objects.create(
            task=task,
            file=ContentFile(b"a voice", "voice.wav"),
            content_type="audio/wav",
            sample_rate=44_100,
            seconds=1,
            packed_transcription=song.ground_truth().packed_notes,
        )
        refused = RefusedUpload.objects.create(participant=subject, step=1, status=400, body=b"x")
        _, self.token = self.join(other_study)
        Stimulus.objects.update(score_image=song.score_image.name)
        Scorer().catch_up()

        self.values = {"slug": "theirs", "user_id": subject.user_id, "upload_id": task.upload_id}
        self.keys = {
            "kept-aside": refused.pk,
            "participants": subject.pk,
            "takes": task.pk,
            "melodies": song.ground_truth().pk,
            "people": owner.pk,
            "": song.pk,
        }

    def join(self, study, **form):
        enrolment, token = enrol(study, {"may_reuse": True, "may_publish": True} | form)
        advance([Report(enrolment.pk, opening_parts(enrolment.design)[-1].end_step)])
        return enrolment.participant, token

    def path(self, route, **changes):
        values = defaultdict(lambda: "1", self.values | changes)
        values["pk"] = next(key for word, key in self.keys.items() if word in route)
        values["key"] = uuid.uuid4()
        values["name"] = "contours" if "analysis" in route else "csv"
        values["file_format"] = "svg"
        return "/" + route.format_map(values)

    def client(self, role, *, by_token=False):
        if role == "participant":
            return Client(headers={"Authorization": f"Bearer {self.token}"})
        if by_token:
            token, _ = Token.objects.get_or_create(user=self.accounts[role])
            return Client(headers={"Authorization": f"Token {token.key}"})
        client = Client()
        if role != "stranger":
            client.force_login(self.accounts[role])
        return client
