"""The address that other people's devices should use for this server."""

from urllib.parse import urlsplit

from django.conf import settings
from django.http import HttpRequest

from qbtserver.serving.network import EVERY_INTERFACE, local_addresses

LOOPBACK = ("localhost", "127.0.0.1", "::1")


def shareable_link(request: HttpRequest, path: str) -> str:
    """The path is not escaped, as it may hold a recruiter's placeholders."""
    if settings.DOMAIN:
        return f"https://{settings.DOMAIN}{path}"
    origin = f"{request.scheme}://{request.get_host()}"
    # On a phone, "localhost" is the phone.
    if _browsing_on_the_server(request) and (addresses := local_addresses()):
        origin = f"http://{addresses[0]}:{request.get_port()}"
    return origin + path


def _browsing_on_the_server(request: HttpRequest) -> bool:
    return (
        urlsplit(f"//{request.get_host()}").hostname in LOOPBACK
        and request.META["REMOTE_ADDR"] in LOOPBACK
        and request.META["SERVER_NAME"] in EVERY_INTERFACE
    )
