from django.urls import reverse


def url(name, *arguments, **query):
    """A console URL. Studies stand for their slugs, and other rows for their keys."""
    keys = [getattr(each, "slug", getattr(each, "pk", each)) for each in arguments]
    return reverse(f"console:{name}", args=keys, query=query)
