from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

from qbtserver.console.views import surveys
from qbtserver.web import errors
from qbtserver.web.health import health

api_docs = SpectacularSwaggerSplitView.as_view(template_name="api_docs.html")

urlpatterns = [
    path("api/v1/", include("collection.api.urls")),
    path("api/v1/", include("qbtserver.console.api_urls")),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", api_docs, name="api-docs"),
    path("healthz", health, name="health"),
    path("console/", include("qbtserver.console.urls")),
    path("survey/<slug:key>/", surveys.answer, name="survey"),
    path("legacy/", include("collection.legacy.urls")),
    path("", include("collection.urls")),
    path("", include("retrieval.urls")),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
