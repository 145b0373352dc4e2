"""The paper's three tables (songs, users, tasks) and what a study needs around them."""

from collection.models.enrolments import Enrolment, Recruit
from collection.models.participants import Participant
from collection.models.revision import Revision
from collection.models.songs import Melody, Recording, Song
from collection.models.studies import Study
from collection.models.tasks import Task
from collection.models.trials import Answer, Decline, RefusedUpload, Stimulus, Trial
from collection.models.versions import ConsentVersion, DesignVersion
from collection.models.voice import VoiceTake

__all__ = [
    "Answer",
    "ConsentVersion",
    "Decline",
    "DesignVersion",
    "Enrolment",
    "Melody",
    "Participant",
    "Recording",
    "Recruit",
    "RefusedUpload",
    "Revision",
    "Song",
    "Stimulus",
    "Study",
    "Task",
    "Trial",
    "VoiceTake",
]
