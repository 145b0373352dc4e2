"""What `qbt search`, `qbt evaluate` and `qbt fit` share: their options, and reading their input."""

from argparse import ArgumentParser
from collections import defaultdict
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, NamedTuple

from django.core.management.base import BaseCommand, CommandError

from collection.database import prepare_database
from collection.formats import FormatError
from collection.formats.audio import AudioUnavailable, audio_available
from collection.models import Song, Study, Task
from retrieval.corpus import load_corpus
from retrieval.engine import Catalogue, EngineError, Matcher
from retrieval.engine.evaluation import Query
from retrieval.fitted import fitted_matcher
from retrieval.listening import listen
from retrieval.matchers import taps_of
from retrieval.scoring import CandidateCache
from retrieval.search.queries import MODES, load_query
from retrieval.search.service import matcher_for


class Examples(NamedTuple):
    """Queries with known songs, grouped by the catalogue that they are ranked in."""

    groups: list[tuple[Catalogue, list[Query]]]
    song_named: Callable[[str], int]

    @property
    def queries(self) -> list[Query]:
        return [query for _, queries in self.groups for query in queries]


class QueryCommand(BaseCommand):
    """Reports bad input as a message, not as a traceback."""

    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "--songs",
            metavar="DIR",
            type=Path,
            action="append",
            help="A folder of MIDI or .onset files to use instead of the database. Repeatable.",
        )
        parser.add_argument(
            "--queries",
            metavar="LIST",
            type=Path,
            help="On each line, a query's path relative to the list, a tab and its song's file.",
        )
        parser.add_argument(
            "--mode", choices=MODES, default="hum", help="What recordings hold. Default: hum."
        )

    def execute(self, *args: Any, **options: Any) -> str | None:
        try:
            return super().execute(*args, **options)
        except (FormatError, EngineError, AudioUnavailable, OSError) as error:
            raise CommandError(error) from error


class ExamplesCommand(QueryCommand):
    """Works on a corpus in folders, or else on the stored tasks."""

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--study", metavar="SLUG", help="Use one study's stored tasks.")
        parser.add_argument(
            "--sung", action="store_true", help="Use the sung tasks, not the tapped."
        )

    def load_examples(self, options: dict[str, Any]) -> Examples:
        songs, queries, study = options["songs"], options["queries"], options["study"]
        if not songs and not queries:
            return _stored_examples(study, sung=options["sung"])
        if not (songs and queries):
            raise CommandError("Give both --songs and --queries, or neither for the stored tasks.")
        if study or options["sung"]:
            raise CommandError("--study and --sung choose stored tasks, so leave out --songs.")
        corpus = load_corpus(songs, queries, load_query=partial(load_query, mode=options["mode"]))
        if not corpus.queries:
            raise CommandError(f"{queries} lists no queries.")
        if len({type(query.content) for query in corpus.queries}) > 1:
            raise CommandError(f"{queries} mixes tapped and sung queries. List each kind apart.")
        return Examples([(corpus.catalogue, corpus.queries)], corpus.song)


def chosen_matcher(query: object, choice: str | None) -> Matcher:
    """`choice` is a matcher's name, or the path of a model that `qbt fit` wrote."""
    if choice and Path(choice).suffix.lower() == ".json":
        query_type: type = type(query)
        return fitted_matcher(query_type, Path(choice))
    return matcher_for(query, choice)


def _stored_examples(slug: str | None, *, sung: bool) -> Examples:
    """Each task is ranked among its study's songs, as it is when it is scored."""
    if sung and not audio_available():
        raise AudioUnavailable
    prepare_database()
    tasks = Task.objects.in_results().select_related("voice").order_by("pk")
    tasks = tasks.filter(voice__isnull=False) if sung else tasks.filter(tap_count__gt=0)
    if slug is not None:
        if not Study.objects.filter(slug=slug).exists():
            raise CommandError(f"There is no study {slug!r}.")
        tasks = tasks.filter(study__slug=slug)

    cache = CandidateCache()
    groups: dict[Catalogue, list[Query]] = defaultdict(list)
    for task in tasks.iterator():
        candidates = cache.for_task(task.study_id, task.song_title)
        song = candidates.song_ids[task.song_title]
        if song in candidates.catalogue.songs:
            content = listen(task.voice) if sung else taps_of(task)
            if content is None:
                raise CommandError(f"The recording of task {task.pk} cannot be read.")
            groups[candidates.catalogue].append(Query(content, song, task.upload_id))
    if not groups:
        raise CommandError(
            f"No stored task was {'sung' if sung else 'tapped'} and has a ground truth. "
            "For a corpus in folders, give --songs and --queries."
        )
    return Examples(list(groups.items()), _stored_song)


def _stored_song(title: str) -> int:
    song = Song.objects.filter(song_title=title).first()
    if song is None:
        raise CommandError(f"There is no song {title!r}.")
    return song.pk
