"""Who may open a console page. Every page but signing in is wrapped in one of these decorators.

A study that an account may not see is a 404, as if it did not exist. What it may see but not
change is a 403.
"""

from collections.abc import Callable
from functools import wraps
from typing import Any

from django.contrib.auth.decorators import login_required
from django.contrib.auth.models import User
from django.core.exceptions import PermissionDenied
from django.http import HttpRequest
from django.http.response import HttpResponseBase
from django.shortcuts import get_object_or_404
from django.views.decorators.cache import never_cache

from collection.models import Study

View = Callable[..., HttpResponseBase]


class Request(HttpRequest):
    """A request that the decorators have let through."""

    user: User
    owns_study: bool


def signed_in(view: View) -> View:
    return never_cache(login_required(view))


def for_administrators(view: View) -> View:
    @wraps(view)
    def checked(request: Request, **arguments: Any) -> HttpResponseBase:
        if not request.user.is_superuser:
            raise PermissionDenied("Only an administrator can do this.")
        return view(request, **arguments)

    return signed_in(checked)


def for_analysts(view: View) -> View:
    """Pass the view the study of the URL's slug, for its owners and analysts."""

    @wraps(view)
    def checked(request: Request, slug: str, **arguments: Any) -> HttpResponseBase:
        study = get_object_or_404(Study.objects.visible_to(request.user), slug=slug)
        request.owns_study = Study.objects.owned_by(request.user).filter(pk=study.pk).exists()
        return view(request, study, **arguments)

    return signed_in(checked)


def for_owners(view: View) -> View:
    @wraps(view)
    def checked(request: Request, study: Study, **arguments: Any) -> HttpResponseBase:
        if not request.owns_study:
            raise PermissionDenied("Only the study's owners can do this.")
        return view(request, study, **arguments)

    return for_analysts(checked)
