"""Whose allowance a request uses. `settings.RATE_LIMITS` holds the allowances, by scope."""

import ipaddress
from collections.abc import Callable
from typing import Any

from django.conf import settings
from django.http import HttpRequest, HttpResponse
from django.urls import reverse
from django.utils.translation import gettext as _
from rest_framework.permissions import SAFE_METHODS
from rest_framework.request import Request
from rest_framework.throttling import BaseThrottle

from collection.api.authentication import calling_participant
from qbtserver.limits.counting import seconds_to_wait
from qbtserver.web.errors import refusal
from qbtserver.web.health import health
from qbtserver.web.middleware import Middleware


def network_of(request: HttpRequest | Request) -> str:
    """The caller's address, believing only the forwarded entries that our own proxies added."""
    forwarded = request.META.get("HTTP_X_FORWARDED_FOR", "").split(",")
    hops = [*filter(None, map(str.strip, forwarded)), request.META.get("REMOTE_ADDR", "")]
    address = hops[max(len(hops) - 1 - settings.PROXIES, 0)]
    try:
        parsed = ipaddress.IPv6Address(address)
    except ValueError:
        return address
    # One IPv6 subscriber has a whole /64 to choose from.
    return str(parsed.ipv4_mapped or ipaddress.IPv6Network((int(parsed), 64), strict=False))


class ApiRateLimit(BaseThrottle):
    """A view's `throttle_scope` counts by address. Otherwise each participant has their own."""

    def allow_request(self, request: Request, view: Any) -> bool:
        if request.user.is_authenticated:
            return True
        if scope := getattr(view, "throttle_scope", None):
            self.seconds = seconds_to_wait(scope, network_of(request))
        elif participant := calling_participant(request):
            self.seconds = seconds_to_wait("participant", participant.user_id)
        else:
            self.seconds = seconds_to_wait("stranger", network_of(request))
        return not self.seconds

    def wait(self) -> int:
        return self.seconds


class PageRateLimit(Middleware):
    """The same for views outside the API. Here too, experimenters are not limited."""

    def process_view(
        self, request: HttpRequest, view: Callable[..., Any], *_arguments: Any
    ) -> HttpResponse | None:
        if hasattr(view, "cls") or view is health or request.user.is_authenticated:
            return None
        seconds = seconds_to_wait(_scope_of(request), network_of(request))
        if not seconds:
            return None
        message = _("Too many requests. Please try again in %(seconds)d seconds.")
        response = refusal(request, 429, "throttled", message % {"seconds": seconds})
        response["Retry-After"] = seconds
        return response


def _scope_of(request: HttpRequest) -> str:
    # The 2013 client never retries, so a refusal would lose a take.
    if request.method in SAFE_METHODS or request.path.startswith("/legacy/"):
        return "stranger"
    # Checking a password is slow by design.
    return "sign-in" if request.path == reverse(settings.LOGIN_URL) else "form"
