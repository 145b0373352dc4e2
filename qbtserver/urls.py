from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView, SpectacularSwaggerSplitView

urlpatterns = [
    path("api/v1/", include("collection.api.urls")),
    path("api/v1/", include("qbtserver.console.api_urls")),
    path("api/schema", SpectacularAPIView.as_view(), name="schema"),
    path("api/docs", SpectacularSwaggerSplitView.as_view(), name="api-docs"),
    path("console/", include("qbtserver.console.urls")),
    path("legacy/", include("collection.legacy.urls")),
    path("", include("collection.urls")),
    path("", include("retrieval.urls")),
]
