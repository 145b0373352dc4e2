"""A simulated participant, who sends the requests that the study page sends, in its order."""

import asyncio
import json
import random
import uuid
from typing import Any

import numpy as np

from benchmarks.load_client import Client
from collection.demo import demo_tunes

TUNES = {tune.title: tune.notes for tune in demo_tunes()}
CONDITIONS = {"recall": 0, "repeat": 1}
RATINGS = {"familiarity": {"song_familiarity": 3.5}, "helpfulness": {"audio_helpful": 4}}
QUESTIONNAIRE = {"age": 30, "gender": "female", "handedness": 1, "listening_habits": 4}
# The page asks for more songs when it holds this many.
FEW_TRIALS = 4

Json = dict[str, Any]


def simulated_take(title: str, with_music: int = 0) -> Json:
    """The tune at some tempo, with loose timing and heights that follow its pitches."""
    notes, generator = TUNES[title], np.random.default_rng(random.getrandbits(32))
    assert notes.pitches is not None
    count = len(notes)
    presses = np.sort(notes.onsets * generator.uniform(0.8, 1.2) + generator.normal(0, 0.02, count))
    x = generator.normal(190, 20, count)
    y = 200 + 12 * (notes.pitches - notes.pitches.mean()) + generator.normal(0, 15, count)
    return {
        "upload_id": str(uuid.uuid4()),
        "song_title": title,
        "with_music": with_music,
        "device_type": "iPhone",
        "tap_data": (presses - presses[0]).round(4).tolist(),
        "tap_off_data": (presses - presses[0] + 0.08).round(4).tolist(),
        **dict.fromkeys(["tap_x_data", "tap_off_x_data"], x.round(1).tolist()),
        **dict.fromkeys(["tap_y_data", "tap_off_y_data"], y.round(1).tolist()),
        "pad_width": 358,
        "pad_height": 388,
        "pointer_type": "touch",
        "clock_step_ms": 1,
        "input_lag_ms": 4.5,
        "interruptions": [],
    }


class SimulatedParticipant:
    def __init__(self, client: Client) -> None:
        self.client = client
        self.session: Json = {}
        self._latest_upload = ""

    @property
    def trials(self) -> list[Json]:
        return self.session["parts"]

    async def join(self, slug: str) -> None:
        """Consent, answer the questionnaire, and go on to the first song."""
        form = {"study": slug, "consent": True, "request_key": uuid.uuid4().hex}
        admission = json.loads(await self.client.send("enrol", "POST", "/api/v1/enrolments", form))
        self.client.authorization = f"Bearer {admission['token']}"
        await self.fetch_session()
        user = f"/api/v1/users/{admission['user_id']}"
        await self.client.send("answers", "PATCH", user, QUESTIONNAIRE)
        await self.report(_end_of([part for part in self.trials if part["stage"] != "songs"][-1]))
        await self.fetch_session()

    async def take_step(self, name: str, number: int) -> None:
        trial = self.trials[0]
        if name in CONDITIONS:
            await self.upload(take_for(trial, name))
        elif name in RATINGS:
            path = f"/api/v1/tasks/{self._latest_upload}"
            await self.client.send("rating", "PATCH", path, RATINGS[name])
        elif name == "listen":
            await self.client.send("clip", "GET", trial["sound"])
            await self.report(number, plays=1)

    async def take_trial(self, seconds_per_take: float = 0) -> None:
        trial = self.trials[0]
        for number, name in enumerate(trial["steps"], start=trial["first_step"]):
            await self.take_step(name, number)
            await asyncio.sleep(seconds_per_take * len(CONDITIONS) / len(trial["steps"]))
        await self.leave_trial()

    async def leave_trial(self) -> None:
        await self.report(_end_of(self.trials.pop(0)))
        more_to_come = self.trials and self.trials[-1]["position"] < self.session["planned_trials"]
        if not self.trials or (more_to_come and len(self.trials) <= FEW_TRIALS):
            await self.fetch_session()

    async def upload(self, take: Json) -> None:
        await self.client.send("upload", "POST", "/api/v1/tasks", take)
        self._latest_upload = take["upload_id"]
        self.client.tally.acknowledged[take["upload_id"]] = take["tap_data"]

    async def report(self, steps_done: int, plays: int = 0) -> None:
        progress = {"steps_done": steps_done, "seconds": 1, "plays": plays}
        await self.client.send("progress", "POST", "/api/v1/session/progress", progress)

    async def fetch_session(self) -> None:
        self.session = json.loads(await self.client.send("session", "GET", "/api/v1/session"))


def take_for(trial: Json, step: str) -> Json:
    return simulated_take(trial["song"]["title"], CONDITIONS[step]) | {"trial": trial["position"]}


def _end_of(part: Json) -> int:
    return part["first_step"] + len(part["steps"])
