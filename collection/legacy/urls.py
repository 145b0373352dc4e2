from django.urls import re_path

from collection.legacy import views
from collection.legacy.receiving import receive_task, receive_user

KEY = r"^(?P<key>[\w-]+)"

# A base URL typed with a slash at its end doubles the slash, and the client would never know.
urlpatterns = [
    re_path(rf"{KEY}/*$", views.base, name="legacy"),
    re_path(rf"{KEY}/+record/userInfo$", views.record, {"receive": receive_user}),
    re_path(rf"{KEY}/+record/taskInfo$", views.record, {"receive": receive_task}),
    re_path(rf"{KEY}/+lyrics\.csv$", views.song_list),
    re_path(rf"{KEY}/+files/(?P<song_id>[0-9]{{1,15}})\.(?P<suffix>\w+)$", views.sound),
]
