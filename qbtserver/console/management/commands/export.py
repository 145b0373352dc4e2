from argparse import ArgumentParser
from contextlib import closing
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand, CommandError

from collection.models import Study
from qbtserver.console.exports import FORMATS, Export, Selection
from qbtserver.console.exports.folder import write_folder
from qbtserver.console.models import AuditEntry


class Command(BaseCommand):
    help = "Export the data to a folder, with a codebook and a manifest."
    requires_system_checks = ()

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("out", type=Path, help="A folder that holds no other export.")
        parser.add_argument("--format", choices=FORMATS, default="csv")
        parser.add_argument("--study", metavar="SLUG", help="One study, rather than all.")
        parser.add_argument(
            "--release",
            action="store_true",
            help="For publication: only those who agreed, with fresh ids and no free text.",
        )
        parser.add_argument(
            "--everything", action="store_true", help="Add previews and excluded takes."
        )

    def handle(self, *, out: Path, study: str | None, **options: Any) -> None:
        form = FORMATS[options["format"]]
        if options["release"] and not form.releasable:
            raise CommandError(f"The {form.name} export cannot be released.")
        selection = Selection(find_study(study), options["release"], options["everything"])
        export = Export(form, selection)
        try:
            with closing(export.files()) as files:
                write_folder(files, out)
        except OSError as error:
            raise CommandError(f"Nothing was exported: {error}") from error
        AuditEntry.record(AuditEntry.Action.EXPORT, None, selection.study, str(export))
        self.report(export)
        self.stdout.write(f"Exported to {out}")

    def report(self, export: Export) -> None:
        for name, count in export.manifest["counts"].items():
            if count or name == "tasks":
                self.stdout.write(f"{count:>12,} {name}")
        for path in export.manifest["missing_files"]:
            self.stderr.write(f"{path} is not in the server's storage, so is left out.")
        left_out, selection = export.manifest["left_out"], export.selection
        if any(left_out.values()):
            why = (
                "A release holds only those who agreed to publication."
                if selection.release
                else "They are previews or were excluded: --everything adds them."
            )
            self.stdout.write(
                f"Left out: {left_out['users']:,} users and {left_out['tasks']:,} tasks. {why}"
            )


def find_study(slug: str | None) -> Study | None:
    if slug is None:
        return None
    try:
        return Study.objects.get(slug=slug)
    except Study.DoesNotExist:
        slugs = ", ".join(Study.objects.values_list("slug", flat=True)) or "none yet"
        raise CommandError(f"No study is called {slug}. The studies are: {slugs}.") from None
