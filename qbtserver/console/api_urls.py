from django.urls import path

from qbtserver.console.exports.api import ExportView

urlpatterns = [
    path("studies/<slug:slug>/exports/<slug:name>", ExportView.as_view(), name="export"),
]
