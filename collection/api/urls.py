from django.urls import path
from rest_framework.routers import SimpleRouter

from collection.api import recordings, session, sounds
from collection.api.enrolments import EnrolmentView
from collection.api.songs import SongViewSet
from collection.api.tasks import TaskViewSet
from collection.api.users import UserViewSet

router = SimpleRouter(trailing_slash=False)
router.register("songs", SongViewSet, basename="song")
router.register("users", UserViewSet, basename="user")
router.register("tasks", TaskViewSet, basename="task")

urlpatterns = [
    path("tasks/audio", recordings.RecordingView.as_view()),
    *router.urls,
    path("enrolments", EnrolmentView.as_view()),
    path("session", session.SessionView.as_view()),
    path("session/progress", session.ProgressView.as_view()),
    path("session/answers", session.AnswersView.as_view()),
    path("session/no-sound", session.NoSoundView.as_view()),
    path("session/refusals", session.RefusalView.as_view()),
    # The same, at a path that may carry a body as large as a recording.
    path("session/refusals/audio", session.RefusalView.as_view()),
    path("session/declines", recordings.DeclineView.as_view()),
    path("session/scores/<int:position>", sounds.TrialScoreView.as_view(), name="trial-score"),
    path("session/private-link", session.PrivateLinkView.as_view()),
    path("session/sound-check/<int:count>", sounds.CheckSoundView.as_view()),
    path(
        "session/practice/<int:position>", sounds.PracticeSoundView.as_view(), name="practice-sound"
    ),
    path("session/clips/<int:position>", sounds.TrialSoundView.as_view(), name="trial-sound"),
]
