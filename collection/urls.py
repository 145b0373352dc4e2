from django.urls import path

from collection.studies.page import study_page

urlpatterns = [path("s/<slug:slug>/", study_page, name="study")]
