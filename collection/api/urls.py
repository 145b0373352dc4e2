from rest_framework.routers import SimpleRouter

from collection.api.songs import SongViewSet
from collection.api.tasks import TaskViewSet
from collection.api.users import UserViewSet

router = SimpleRouter(trailing_slash=False)
router.register("songs", SongViewSet, basename="song")
router.register("users", UserViewSet, basename="user")
router.register("tasks", TaskViewSet, basename="task")

urlpatterns = router.urls
