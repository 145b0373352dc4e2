import json
from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.core.management.base import CommandError

from collection.database import prepare_database
from collection.formats import FormatError
from collection.formats.query_list import ListedQuery, read_query_list
from retrieval.corpus import load_corpus
from retrieval.engine import EngineError
from retrieval.index import refresh_index
from retrieval.management.inputs import QueryCommand, chosen_matcher
from retrieval.search.queries import load_query
from retrieval.search.service import Answer, Library, SongName, published_library, search


class Command(QueryCommand):
    help = "Rank the published songs, or those in --songs, for each query file."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument(
            "files", metavar="QUERY", type=Path, nargs="*", help="An .onset, .pv or audio file."
        )
        super().add_arguments(parser)
        parser.add_argument("--matcher", metavar="NAME", help="A name, or a file from `qbt fit`.")
        parser.add_argument("--limit", type=int, default=10, help="Songs a query. Default: 10.")
        parser.add_argument("--json", action="store_true", help="Print a JSON object a query.")
        parser.add_argument(
            "--mirex",
            metavar="FILE",
            type=Path,
            help="Write a MIREX result file, not the rankings.",
        )

    def handle(self, *, files: list[Path], limit: int, mirex: Path | None, **options: Any) -> None:
        listed = [ListedQuery(file, None) for file in files] + _read_list(options["queries"])
        if not listed:
            raise CommandError("Give query files, or a list of them with --queries.")
        if limit < 1:
            raise CommandError("--limit must be at least 1.")
        if mirex and not mirex.parent.is_dir():
            raise CommandError(f"There is no folder {mirex.parent} to write {mirex.name} in.")
        library = _library(options["songs"], by_file_name=mirex is not None)

        lines, failures = [], 0
        for entry in listed:
            try:
                query = load_query(entry, options["mode"])
            except (FormatError, EngineError) as error:
                self.stderr.write(f"{entry.path}: {error}")
                failures += 1
                continue
            answer = search(library, chosen_matcher(query, options["matcher"]), query, limit)
            if mirex:
                titles = (result["song_title"] for result in answer["results"])
                lines.append(f"{entry.path}: {' '.join(titles)}\n")
            elif options["json"]:
                self.stdout.write(json.dumps({"query": str(entry.path), **answer}))
            else:
                self.stdout.write(_as_text(entry.path, answer))

        if mirex:
            mirex.write_text("".join(lines), encoding="utf-8")
            self.stdout.write(f"Wrote the results of {len(lines)} queries to {mirex}.")
        if failures:
            raise CommandError(f"{failures} of {len(listed)} queries could not be read.")


def _read_list(path: Path | None) -> list[ListedQuery]:
    try:
        return read_query_list(path) if path else []
    except FormatError as error:
        raise CommandError(f"{path}: {error}") from error


def _library(folders: list[Path] | None, *, by_file_name: bool) -> Library:
    if folders:
        corpus = load_corpus(folders)
        library = Library(
            corpus.catalogue,
            lambda songs: {song: SongName(corpus.files[song].stem) for song in songs},
        )
    else:
        prepare_database()
        refresh_index()  # No server may be running to keep it current.
        library = published_library()
    if not len(library.catalogue):
        raise CommandError("No song is published. Run `qbt import_songs`, or give --songs.")
    if not by_file_name:
        return library
    return library._replace(
        names=lambda songs: {song: _mirex_key(name) for song, name in library.names(songs).items()}
    )


def _mirex_key(name: SongName) -> SongName:
    """MIREX knows a song by its file's stem, and separates songs with spaces."""
    return SongName("_".join((Path(name.filename).stem or name.title).split()))


def _as_text(path: Path, answer: Answer) -> str:
    verdict = (
        "confident" if answer["confident"] else "not sure" if answer["results"] else "no match"
    )
    rows = (
        f"{rank:4} {result['probability']:7.1%}  {result['song_title']}"
        f"  (from {result['start_s']:.1f} s)"
        for rank, result in enumerate(answer["results"], start=1)
    )
    return "\n".join([f"{path}: {verdict}", *rows])
