from django.urls import path

from qbtserver.console.exports.api import ExportView
from qbtserver.console.results_api import ResultsView

urlpatterns = [
    path("results", ResultsView.as_view(), name="results"),
    path("studies/<slug:slug>/exports/<slug:name>", ExportView.as_view(), name="export"),
]
