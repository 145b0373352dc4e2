"""A participant's device, without the browser: it speaks the session's API."""

from rest_framework.test import APIClient

from collection.models import Enrolment
from collection.studies.steps import TAKES


def enrol(study, /, **fields):
    return APIClient().post("/api/v1/enrolments", {"study": study.slug, "consent": True} | fields)


def faulty_fields(response):
    return response.status_code, [error["field"] for error in response.json()["errors"]]


class Device:
    def __init__(self, study, **fields):
        admission = enrol(study, **fields)
        assert admission.status_code == 201, admission.json()
        self.token = admission.json()["token"]
        self.session_id = admission.json()["session_id"]
        self.client = APIClient(headers={"Authorization": f"Bearer {self.token}"})

    def post(self, path, body=None):
        return self.client.post(f"/api/v1/{path}", body)

    def state(self):
        return self.client.get("/api/v1/session").json()

    def enrolment(self):
        return Enrolment.objects.get(session_id=self.session_id)

    def report(self, steps_done, **fields):
        return self.post("session/progress", {"steps_done": steps_done} | fields)

    def finish(self, part, **fields):
        assert self.report(part["first_step"] + len(part["steps"]), **fields).status_code == 204

    def reach_songs(self):
        """Return the trials that are dealt."""
        self.finish(self.state()["parts"][-1])
        return self.state()["parts"]

    def take(self, trial, with_music=0, **fields):
        body = {
            "upload_id": f"{self.session_id}:{trial['position']}:{with_music}",
            "trial": trial["position"],
            "song_title": trial["song"]["title"],
            "with_music": with_music,
            "tap_data": [0, 0.4, 0.6, 1.3, 1.5],
        }
        return self.post("tasks", body | fields)

    def do_trials(self, count=None, **report):
        """Return the titles of the songs done."""
        titles = []
        while len(titles) != count and (parts := self.state()["parts"]):
            for step in set(parts[0]["steps"]) & TAKES.keys():
                assert self.take(parts[0], int(TAKES[step])).status_code == 201
            self.finish(parts[0], **report)
            titles += [parts[0]["song"]["title"]] if parts[0]["stage"] == "songs" else []
        return titles
