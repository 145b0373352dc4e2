from django.urls.converters import IntConverter


class KeyConverter(IntConverter):
    """A primary key, short enough for any database's integers."""

    regex = "[0-9]{1,18}"
