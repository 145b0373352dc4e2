"""The links that lead into a study. Each is a path, to follow the server's own address."""

from datetime import timedelta
from typing import NamedTuple

from django.core import signing

from collection.models import Study

PREVIEW_LIFETIME = timedelta(days=7)


class Entrance(NamedTuple):
    """How someone came in, if not as an ordinary participant."""

    preview: bool = False
    experimenter_id: str = ""


def participant_link(study: Study) -> str:
    """For a recruiter, it holds placeholders: do not escape it as a URL."""
    query = study.preset.link_query
    if query and study.id_parameter:
        query = study.id_parameter + query.removeprefix(study.preset.id_parameter)
    return f"{study.get_absolute_url()}?{query}" if query else study.get_absolute_url()


def preview_link(study: Study) -> str:
    """Opens the study whatever its status. What is sent through it stays out of results."""
    return _signed_link(study, Entrance(preview=True))


def lab_link(study: Study, experimenter_id: str) -> str:
    """Runs one participant after another on a shared device, with no recruiter id."""
    return _signed_link(study, Entrance(experimenter_id=experimenter_id[:255]))


def private_link(study: Study, token: str) -> str:
    # A fragment never reaches a server, and so never a log.
    return f"{study.get_absolute_url()}#private={token}"


def read_ticket(study: Study, ticket: str) -> Entrance:
    """Raises `signing.BadSignature` for a ticket that is forged, cut short or out of date."""
    if not ticket:
        return Entrance()
    entrance = Entrance(*signing.loads(ticket, salt=_salt(study)))
    if entrance.preview:
        signing.loads(ticket, salt=_salt(study), max_age=PREVIEW_LIFETIME)
    return entrance


def _signed_link(study: Study, entrance: Entrance) -> str:
    return f"{study.get_absolute_url()}?ticket={signing.dumps(entrance, salt=_salt(study))}"


def _salt(study: Study) -> str:
    return f"entrance to study {study.pk}"
