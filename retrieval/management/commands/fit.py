from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from retrieval.fitted import FAMILIES, fit_model
from retrieval.management.inputs import ExamplesCommand


class Command(ExamplesCommand):
    help = "Learn how people err, from a corpus in folders or from the stored tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("output", metavar="MODEL.json", type=Path, help="The file to write.")
        super().add_arguments(parser)

    def handle(self, *, output: Path, **options: Any) -> None:
        if output.suffix.lower() != ".json" or not output.parent.is_dir():
            raise CommandError(
                f"{output} must be a name that ends in .json, in an existing folder."
            )
        examples = self.load_examples(options)
        queries = examples.queries
        songs = len({query.song for query in queries})
        self.stdout.write(f"Fitting to {len(queries):,} queries of {songs:,} songs…")
        query_type = type(queries[0].content)
        fit_model(query_type, examples.groups, output)
        self.stdout.write(
            f"Wrote {output}. Compare it on other songs with `qbt evaluate --matcher {output}`.\n"
            f"To use it, set {FAMILIES[query_type].setting}={output.resolve()}"
        )
