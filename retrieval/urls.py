from django.urls import path

from retrieval.search import api, views

urlpatterns = [
    path("", views.home, name="home"),
    path("api/v1/search", api.SearchView.as_view(), name="search"),
    path("api/v1/search/audio", api.AudioSearchView.as_view(), name="search-audio"),
]
