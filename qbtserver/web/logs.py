"""Keeping addresses and private links out of the log."""

import logging


def without_private_paths(record: logging.LogRecord) -> bool:
    """A path may be a credential, so name its pattern: `/legacy/<key>/tasks`."""
    request = getattr(record, "request", None)
    if request is not None:
        match = getattr(request, "resolver_match", None)
        pattern = f"/{match.route}" if match else "(no route)"
        # Django's messages about a request all end with ": " and its path.
        template = str(record.msg)
        if template.endswith(": %s") and isinstance(record.args, tuple):
            record.args = (*record.args[:-1], pattern)
    return True


def without_clients(record: logging.LogRecord) -> bool:
    """gunicorn names the address behind a malformed request, and the path of a failed one."""
    message = str(record.msg)
    if message.startswith("Error handling request"):
        record.msg, record.args = "Error handling a request", ()
    return not message.startswith("Invalid request from")
