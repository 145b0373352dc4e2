import re
import secrets
from argparse import ArgumentParser
from typing import Any

from django.conf import settings
from django.core.exceptions import ValidationError
from django.core.management.base import BaseCommand, CommandError
from django.db import transaction
from django.urls import reverse

from collection.bulk import add_songs
from collection.models import Song, Study
from collection.studies.links import lab_link, participant_link

ADDRESS = re.compile(r"(?P<origin>https?://(?P<host>[^\s/?#]+))/?", re.IGNORECASE)


class Command(BaseCommand):
    help = "Open a study of every song, with the paper's protocol, and print its link."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("slug", help="the last part of the study's link")
        parser.add_argument("--title", help="what participants see (default: from the slug)")
        parser.add_argument(
            "--address",
            default=f"https://{settings.DOMAIN}" if settings.DOMAIN else "http://localhost:8000",
            help="where participants reach this server (default: %(default)s)",
        )
        parser.add_argument(
            "--lab", metavar="EXPERIMENTER_ID", help="also print a link for a shared device"
        )
        parser.add_argument(
            "--legacy-client",
            action="store_true",
            help="also serve the 2013 iOS app, and print its base URL last",
        )

    def handle(self, *args: Any, **options: Any) -> None:
        address = ADDRESS.fullmatch(options["address"])
        if not address:
            raise CommandError("--address must be like https://example.org, with no path.")
        study = self.create(options["slug"], options["title"], options["legacy_client"])

        origin = address["origin"]
        self.stdout.write(f"Opened “{study.title}” with {study.songs.count():,} songs.")
        if options["lab"]:
            self.stdout.write(f"On a shared device: {origin}{lab_link(study, options['lab'])}")
        self.stdout.write(origin + participant_link(study))
        if study.legacy_key:
            # The 2013 app speaks plain HTTP only.
            base = reverse("legacy", args=[study.legacy_key])
            self.stdout.write(f"http://{address['host']}{base}")

    @transaction.atomic
    def create(self, slug: str, title: str | None, legacy_client: bool) -> Study:
        study = Study(
            slug=slug,
            title=title or slug.replace("-", " ").replace("_", " ").capitalize(),
            status=Study.Status.OPEN,
            legacy_key=secrets.token_urlsafe(24) if legacy_client else None,
        )
        try:
            study.full_clean(exclude=["legacy_key"])
        except ValidationError as error:
            problems = (f"{name}: {' '.join(texts)}" for name, texts in error.message_dict.items())
            raise CommandError(" ".join(problems)) from None
        # A placeholder has only a title, which a participant of another study may have typed.
        bare = Song.objects.filter(published=False, lyrics="", recording=None, melodies=None)
        songs = list(Song.objects.exclude(pk__in=bare).values_list("pk", flat=True))
        if not songs and not legacy_client:
            raise CommandError("There are no songs yet. Add some with `qbt import_songs PATH`.")
        study.save()
        add_songs(study, songs)
        return study
