from django.http import HttpResponse
from django.shortcuts import render

from qbtserver.console.access import Request, signed_in


@signed_in
def home(request: Request) -> HttpResponse:
    return render(request, "console/base.html")
