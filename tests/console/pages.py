from django.test import Client
from django.urls import reverse

from qbtserver.console.forms.studies import StudyForm


def url(name, *arguments, **query):
    """A console URL. Studies stand for their slugs, and other rows for their keys."""
    keys = [getattr(each, "slug", getattr(each, "pk", each)) for each in arguments]
    return reverse(f"console:{name}", args=keys, query=query)


def settings_as_a_browser_sends(study, **changes):
    values = {field.name: field.value() for field in StudyForm(instance=study)} | changes
    sent = {name: value for name, value in values.items() if value not in (None, False)}
    return {name: str(value).replace("\n", "\r\n") for name, value in sent.items()}


def signed_in_client(account):
    client = Client()
    client.force_login(account)
    return client
