"""The paper's three tables (songs, users, tasks) and what a study needs around them."""

from collection.models.enrolments import Enrolment
from collection.models.participants import Participant
from collection.models.revision import Revision
from collection.models.songs import Melody, Recording, Song
from collection.models.studies import Study
from collection.models.tasks import Task

__all__ = [
    "Enrolment",
    "Melody",
    "Participant",
    "Recording",
    "Revision",
    "Song",
    "Study",
    "Task",
]
