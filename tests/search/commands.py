from io import StringIO

from django.core.management import call_command


def qbt(*arguments):
    output = StringIO()
    call_command(*map(str, arguments), stdout=output)
    return output.getvalue()
