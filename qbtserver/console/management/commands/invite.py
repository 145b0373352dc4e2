from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError, CommandParser

from qbtserver.console.accounts import invite, set_password_path


class Command(BaseCommand):
    help = "Print a one-time link that sets the password of a new or existing console account."

    def add_arguments(self, parser: CommandParser) -> None:
        parser.add_argument("name", help="The name to sign in with.")
        parser.add_argument(
            "--administrator", action="store_true", help="Let them see every study, and invite."
        )

    def handle(self, *, name: str, administrator: bool, **_: Any) -> None:
        try:
            account = invite(name, administrator=administrator)
        except ValidationError as error:
            raise CommandError(" ".join(error.messages)) from error
        if settings.DOMAIN:
            self.stdout.write(f"Send this to {account}:")
            self.stdout.write(f"https://{settings.DOMAIN}{set_password_path(account)}")
        else:
            self.stdout.write(f"Put this after the server's address, and send it to {account}:")
            self.stdout.write(set_password_path(account))
