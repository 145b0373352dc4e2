"""Every setting, read from the environment. The defaults serve a lab's own network."""

import re
from datetime import timedelta
from pathlib import Path
from typing import Any

import environ
from django.core.exceptions import ImproperlyConfigured
from django.utils.functional import lazy

from qbtserver.secret import stored_secret_key
from qbtserver.web.logs import without_private_paths

env = environ.Env()


def setting(name: str, default: str, pattern: str, expected: str) -> str:
    value = env.str(name, "").strip().lower() or default
    if not re.fullmatch(pattern, value):
        raise ImproperlyConfigured(f"{name} must be {expected}, not {value!r}.")
    return value


PACKAGE_DIR = Path(__file__).resolve().parent
# The wheel carries templates/ and static/ inside the package; a clone has them beside it.
ASSET_DIR = PACKAGE_DIR if (PACKAGE_DIR / "templates").is_dir() else PACKAGE_DIR.parent
DATA_DIR = Path(env.str("QBT_DATA_DIR", "data")).resolve()

# Lazy, so that a command that signs nothing leaves no data folder behind.
SECRET_KEY = env.str("QBT_SECRET_KEY", "") or lazy(stored_secret_key, str)(DATA_DIR)
DEBUG = False

# A domain means that a proxy such as Caddy stands in front and speaks HTTPS.
DOMAIN = setting("QBT_DOMAIN", "", r"([a-z0-9.-]+(:\d+)?)?", "a name such as qbt.example.org")
PROXIES = int(setting("QBT_PROXIES", "1" if DOMAIN else "0", r"\d", "a number of proxies"))
if DOMAIN:
    ALLOWED_HOSTS = [DOMAIN.partition(":")[0], "localhost", "127.0.0.1"]
    SECURE_PROXY_SSL_HEADER = ("HTTP_X_FORWARDED_PROTO", "https")
    SECURE_SSL_REDIRECT = SESSION_COOKIE_SECURE = CSRF_COOKIE_SECURE = True
    SECURE_SSL_HOST = DOMAIN
    # The 2013 client speaks plain HTTP only, and a health check bypasses the proxy.
    SECURE_REDIRECT_EXEMPT = [r"^legacy/", r"^healthz$"]
    SECURE_HSTS_SECONDS = 365 * 24 * 3600
    SECURE_HSTS_INCLUDE_SUBDOMAINS = SECURE_HSTS_PRELOAD = True
else:
    ALLOWED_HOSTS = ["*"]
    SECURE_CROSS_ORIGIN_OPENER_POLICY = None  # Browsers refuse it over plain HTTP.

MAX_BODY_BYTES = 2**20
MAX_AUDIO_BODY_BYTES = 25 * 2**20
MAX_CONSOLE_BODY_BYTES = 2**30
DATA_UPLOAD_MAX_NUMBER_FIELDS = 20_000  # A study's form has a tick for each song.
DATA_UPLOAD_MAX_NUMBER_FILES = 500

# Scope: (requests, in this many seconds). Sized for a classroom of 100 behind one address.
RATE_LIMITS = {
    "search": (6_000, 60),
    "audio-search": (600, 60),
    "enrol": (600, 600),
    "form": (600, 600),
    "sign-in": (100, 600),
    "stranger": (12_000, 60),
    "participant": (2_000, 600),
}
if setting("QBT_RATE_LIMITS", "on", "on|off", "on or off") == "off":
    RATE_LIMITS = {}

INSTALLED_APPS = [
    "qbtserver",
    "qbtserver.console",
    "retrieval",
    "collection",
    "django.contrib.auth",
    "django.contrib.contenttypes",
    "django.contrib.humanize",
    "django.contrib.messages",
    "django.contrib.sessions",
    "django.contrib.staticfiles",
    "axes",
    "django_filters",
    "drf_spectacular",
    "drf_spectacular_sidecar",
    "rest_framework",
    "rest_framework.authtoken",
]

MIDDLEWARE = [
    "django.middleware.security.SecurityMiddleware",
    "qbtserver.web.policy.ContentSecurityPolicy",
    "qbtserver.web.compression.Compression",
    "qbtserver.web.compression.StaticFiles",
    "django.contrib.sessions.middleware.SessionMiddleware",
    "django.middleware.common.CommonMiddleware",
    "django.contrib.auth.middleware.AuthenticationMiddleware",
    "qbtserver.limits.bodies.BodyLimit",
    "qbtserver.limits.rates.PageRateLimit",
    "django.middleware.csrf.CsrfViewMiddleware",
    "django.contrib.messages.middleware.MessageMiddleware",
    "django.middleware.clickjacking.XFrameOptionsMiddleware",
    "axes.middleware.AxesMiddleware",
]

ROOT_URLCONF = "qbtserver.urls"
WSGI_APPLICATION = "qbtserver.wsgi.application"

TEMPLATES = [
    {
        "BACKEND": "django.template.backends.django.DjangoTemplates",
        "DIRS": [ASSET_DIR / "templates"],
        "APP_DIRS": True,
        "OPTIONS": {
            "context_processors": [
                "django.contrib.auth.context_processors.auth",
                "django.contrib.messages.context_processors.messages",
                "django.template.context_processors.request",
            ]
        },
    }
]

DATABASE_URL = env.str("DATABASE_URL", "")
if DATABASE_URL and not DATABASE_URL.startswith(("postgres://", "postgresql://", "sqlite:///")):
    raise ImproperlyConfigured("DATABASE_URL must start with postgres:// or sqlite:///.")
DATABASES: dict[str, dict[str, Any]] = {
    "default": env.db_url_config(DATABASE_URL)
    if DATABASE_URL
    else {"ENGINE": "django.db.backends.sqlite3", "NAME": DATA_DIR / "qbt.sqlite3"}
}
DATABASES["default"]["CONN_MAX_AGE"] = None
if DATABASES["default"]["ENGINE"].endswith("sqlite3"):
    DATABASES["default"]["OPTIONS"] = {
        # WAL alone still fails with "database is locked" when a reader turns into a writer.
        "transaction_mode": "IMMEDIATE",
        "timeout": 30,
        # Each commit is on disk before it returns (macOS needs fullfsync). Erased rows are blanked.
        "init_command": "PRAGMA journal_mode=WAL; PRAGMA synchronous=FULL; PRAGMA fullfsync=ON;"
        "PRAGMA secure_delete=ON; PRAGMA wal_autocheckpoint=8000",
    }
else:
    # A kept connection is tested before a request uses it, so a restarted database is found again.
    DATABASES["default"]["CONN_HEALTH_CHECKS"] = True
    # Only the queries of `collection.prepared` are sent in a form that can be prepared.
    defaults = {"connect_timeout": 5, "prepare_threshold": 0}
    DATABASES["default"]["OPTIONS"] = defaults | DATABASES["default"].get("OPTIONS", {})
DEFAULT_AUTO_FIELD = "django.db.models.BigAutoField"

MEDIA_ROOT = DATA_DIR / "files"
STORAGES = {
    # boto3 reads the credentials, region and endpoint from its own AWS_* variables.
    "default": {
        "BACKEND": "storages.backends.s3.S3Storage",
        "OPTIONS": {"bucket_name": env.str("QBT_S3_BUCKET"), "file_overwrite": False},
    }
    if env.str("QBT_S3_BUCKET", "")
    else {"BACKEND": "qbtserver.storage.DurableStorage"},
    "staticfiles": {"BACKEND": "django.contrib.staticfiles.storage.StaticFilesStorage"},
}
STATIC_URL = "/static/"
STATICFILES_DIRS = [ASSET_DIR / "static"]
WHITENOISE_USE_FINDERS = True

# Files that `qbt fit` wrote, to use in place of the models that come with the package.
TAP_MODEL = env.str("QBT_TAP_MODEL", "")
HUM_MODEL = env.str("QBT_HUM_MODEL", "")

LOGIN_URL = "console:login"
LOGIN_REDIRECT_URL = "/console/"
AUTHENTICATION_BACKENDS = ["qbtserver.limits.lockout.LockingBackend"]
AUTH_PASSWORD_VALIDATORS = [
    {"NAME": f"django.contrib.auth.password_validation.{name}Validator"}
    for name in ("MinimumLength", "CommonPassword", "NumericPassword")
]
AXES_FAILURE_LIMIT = 10
AXES_COOLOFF_TIME = timedelta(minutes=15)
AXES_RESET_COOL_OFF_ON_FAILURE_DURING_LOCKOUT = False
AXES_RESET_ON_SUCCESS = True
AXES_LOCKOUT_CALLABLE = "qbtserver.web.errors.locked_out"
AXES_DISABLE_ACCESS_LOG = True
AXES_CLIENT_IP_CALLABLE = "qbtserver.limits.lockout.no_address"
AXES_LOCKOUT_PARAMETERS = ["username"]
# It asks for lockouts by address. The "sign-in" rate limit does that job without storing one.
SILENCED_SYSTEM_CHECKS = ["axes.W006"]

LANGUAGE_CODE = "en"
TIME_ZONE = "UTC"

REST_FRAMEWORK = {
    "DEFAULT_AUTHENTICATION_CLASSES": [
        "collection.api.authentication.ParticipantAuthentication",
        "rest_framework.authentication.TokenAuthentication",
        "rest_framework.authentication.SessionAuthentication",
    ],
    "DEFAULT_PERMISSION_CLASSES": ["rest_framework.permissions.IsAuthenticated"],
    "DEFAULT_THROTTLE_CLASSES": ["qbtserver.limits.rates.ApiRateLimit"],
    "DEFAULT_PARSER_CLASSES": ["collection.api.parsers.JsonParser"],
    "DEFAULT_RENDERER_CLASSES": ["rest_framework.renderers.JSONRenderer"],
    "DEFAULT_FILTER_BACKENDS": ["django_filters.rest_framework.DjangoFilterBackend"],
    "DEFAULT_PAGINATION_CLASS": "collection.api.pagination.Pages",
    "DEFAULT_SCHEMA_CLASS": "drf_spectacular.openapi.AutoSchema",
    "TEST_REQUEST_DEFAULT_FORMAT": "json",
    "EXCEPTION_HANDLER": "collection.api.errors.error_response",
}

SPECTACULAR_SETTINGS = {
    "TITLE": "qbtserver",
    "DESCRIPTION": "Collect tapped melodies, and find songs from them.",
    "VERSION": "1",
    "COMPONENT_SPLIT_REQUEST": True,
    "ENUM_NAME_OVERRIDES": {"YesNoEnum": "collection.models.Participant.YesNo"},
    "SERVE_INCLUDE_SCHEMA": False,
    "SWAGGER_UI_DIST": "SIDECAR",
    "SWAGGER_UI_FAVICON_HREF": "SIDECAR",
}

LOGGING = {
    "version": 1,
    "disable_existing_loggers": False,
    "formatters": {"plain": {"format": "%(asctime)s %(levelname)s %(name)s: %(message)s"}},
    "handlers": {
        "stderr": {
            "class": "logging.StreamHandler",
            "formatter": "plain",
            "filters": [without_private_paths],
        }
    },
    "root": {"handlers": ["stderr"], "level": "WARNING"},
    "loggers": {
        "axes": {"level": "ERROR"},
        "django.request": {"level": "ERROR"},
        # Its message holds whatever host or address a scanner asked for.
        "django.security.DisallowedHost": {"level": "CRITICAL"},
    },
}
