from argparse import ArgumentParser, BooleanOptionalAction
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from collection.models import Participant


class Command(BaseCommand):
    help = "Record what people agreed to on paper, if they came by import, the API or the 2013 app."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("user_ids", nargs="+", metavar="USER_ID")
        parser.add_argument(
            "--publish", action=BooleanOptionalAction, help="Their data may be in a release."
        )
        parser.add_argument(
            "--reuse", action=BooleanOptionalAction, help="Their takes may improve search."
        )

    def handle(
        self, *, user_ids: list[str], publish: bool | None, reuse: bool | None, **_: Any
    ) -> None:
        given = {"may_publish": publish, "may_reuse": reuse}
        permissions = {name: agreed for name, agreed in given.items() if agreed is not None}
        if not permissions:
            raise CommandError("Give --publish, --no-publish, --reuse or --no-reuse.")
        people = Participant.objects.filter(user_id__in=user_ids)
        if unknown := set(user_ids) - set(people.values_list("user_id", flat=True)):
            raise CommandError(f"No participant has the id {min(unknown)}. Nothing was changed.")
        if any(permissions.values()) and (asked := people.exclude(enrolment=None).first()):
            raise CommandError(
                f"{asked} answered the consent form here, and that answer stands. "
                "Nothing was changed."
            )
        self.stdout.write(f"Participants updated: {people.update(**permissions):,}")
