"""What `qbt serve` prints when it is ready: where to go, and how to sign in."""

import io

import segno
from django.conf import settings

from qbtserver.serving.network import EVERY_INTERFACE, local_addresses

THIS_MACHINE = ("127.0.0.1", "::1")


def greeting(host: str, port: int, paths: dict[str, str], *, qr_code: bool) -> str:
    """`paths` maps a label to a path on this server."""
    if settings.DOMAIN:
        origin, for_phones = f"https://{settings.DOMAIN}", []
    elif host in EVERY_INTERFACE:
        origin = _origin("localhost", port)
        for_phones = [_origin(address, port) + "/" for address in local_addresses()]
    else:
        origin, for_phones = _origin(host, port), []
    rows = [(label, origin + path) for label, path in paths.items()]
    rows += [("On a phone on this network", url) for url in for_phones]
    if host in THIS_MACHINE and not settings.DOMAIN:
        rows.append(("On a phone", "start again with --host 0.0.0.0"))
    width = max(len(label) for label, _ in rows) + 1
    text = io.StringIO()
    text.write("\nqbtserver is running. Ctrl-C stops it.\n\n")
    text.writelines(f"  {label + ':':{width}} {url}\n" for label, url in rows)
    if qr_code and for_phones:
        text.write("\n")
        segno.make_qr(for_phones[0]).terminal(text, compact=True, border=2)
    return text.getvalue()


def _origin(host: str, port: int) -> str:
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"
