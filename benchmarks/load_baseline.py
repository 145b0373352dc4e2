"""The yardstick for uploads: a stock DRF ModelViewSet that only inserts the same payload.

It has `startproject`'s middleware and the database settings that qbtserver has, and no
authentication, de-duplication or scoring. Run as a module, it makes its table.
"""

import os

import django
import environ
from django.conf import settings

database = environ.Env.db_url_config(os.environ["DATABASE_URL"]) | {"CONN_MAX_AGE": None}
if "sqlite" in database["ENGINE"]:
    pragmas = "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL"
    database["OPTIONS"] = {"transaction_mode": "IMMEDIATE", "timeout": 30, "init_command": pragmas}
settings.configure(
    SECRET_KEY="only for a benchmark",
    ALLOWED_HOSTS=["localhost"],
    ROOT_URLCONF=__name__,
    DATABASES={"default": database},
    INSTALLED_APPS=["django.contrib.auth", "django.contrib.contenttypes", "rest_framework"],
    MIDDLEWARE=[
        "django.middleware.security.SecurityMiddleware",
        "django.contrib.sessions.middleware.SessionMiddleware",
        "django.middleware.common.CommonMiddleware",
        "django.middleware.csrf.CsrfViewMiddleware",
        "django.contrib.auth.middleware.AuthenticationMiddleware",
        "django.contrib.messages.middleware.MessageMiddleware",
        "django.middleware.clickjacking.XFrameOptionsMiddleware",
    ],
)
django.setup()

# ruff: noqa: E402 (these need the settings)
from django.core.wsgi import get_wsgi_application
from django.db import connection, models
from rest_framework import routers, serializers, viewsets


class Upload(models.Model):
    upload_id = models.CharField(max_length=100)
    song_title = models.CharField(max_length=255)
    trial = models.IntegerField(null=True)
    with_music = models.IntegerField()
    device_type = models.CharField(max_length=100)
    tap_data = models.JSONField()
    tap_off_data = models.JSONField()
    tap_x_data = models.JSONField()
    tap_y_data = models.JSONField()
    tap_off_x_data = models.JSONField()
    tap_off_y_data = models.JSONField()
    pad_width = models.FloatField()
    pad_height = models.FloatField()
    pointer_type = models.CharField(max_length=20)
    clock_step_ms = models.FloatField()
    input_lag_ms = models.FloatField()
    interruptions = models.JSONField(blank=True)

    class Meta:
        app_label = "baseline"


class UploadSerializer(serializers.ModelSerializer[Upload]):
    class Meta:
        model = Upload
        fields = "__all__"


class UploadViewSet(viewsets.ModelViewSet[Upload]):
    queryset = Upload._default_manager.all()
    serializer_class = UploadSerializer


router = routers.SimpleRouter(trailing_slash=False)
router.register("api/v1/tasks", UploadViewSet)
urlpatterns = router.urls
application = get_wsgi_application()

if __name__ == "__main__":
    with connection.schema_editor() as editor:
        editor.create_model(Upload)
