import json
from argparse import ArgumentParser
from itertools import combinations
from typing import Any

from django.core.management.base import CommandError

from retrieval.engine import Catalogue, Matcher, Place
from retrieval.engine.evaluation import Query, mcnemar, summarise, two_song_test
from retrieval.management.inputs import Examples, ExamplesCommand, chosen_matcher
from retrieval.parallel import map_with_progress

MEASURES = {"top1": "Top-1", "top5": "Top-5", "top10": "Top-10", "mrr": "MRR"}

Report = dict[str, Any]


class Command(ExamplesCommand):
    help = "Measure how well matchers find songs, on a corpus in folders or on the stored tasks."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument(
            "--matcher",
            metavar="NAME",
            action="append",
            help="A name, or a file from `qbt fit`. Repeat it to compare matchers.",
        )
        parser.add_argument(
            "--pair",
            metavar="SONG",
            nargs=2,
            help="Rank the queries of these two songs against those two alone.",
        )
        parser.add_argument("--json", action="store_true", help="Print the report as JSON.")

    def handle(self, *, matcher: list[str] | None, pair: list[str] | None, **options: Any) -> None:
        examples = self.load_examples(options)
        sample = examples.queries[0].content
        names = matcher or [chosen_matcher(sample, None).name]
        matchers = {name: chosen_matcher(sample, name) for name in names}
        report = _two_songs(examples, matchers, pair) if pair else _all_songs(examples, matchers)
        self.stdout.write(json.dumps(report, indent=2) if options["json"] else _as_text(report))


def _all_songs(examples: Examples, matchers: dict[str, Matcher]) -> Report:
    places = {name: _places(examples, matcher) for name, matcher in matchers.items()}
    return _report(places, [query.song for query in examples.queries], tops=(1, 5, 10))


def _places(examples: Examples, matcher: Matcher) -> list[Place]:
    def place(example: tuple[Catalogue, Query]) -> Place:
        catalogue, query = example
        return matcher.match(catalogue, query.content, crowd=False).place_of(query.song)

    each = [(catalogue, query) for catalogue, queries in examples.groups for query in queries]
    return map_with_progress(place, each, matcher.name)


def _two_songs(examples: Examples, matchers: dict[str, Matcher], names: list[str]) -> Report:
    pair = (examples.song_named(names[0]), examples.song_named(names[1]))
    groups = [group for group in examples.groups if all(song in group[0].songs for song in pair)]
    places = {
        name: [place for group in groups for place in two_song_test(matcher, *group, pair)]
        for name, matcher in matchers.items()
    }
    if not any(places.values()):
        raise CommandError("There are no queries of these songs to rank against both.")
    return _report(places, None, tops=(1,))


def _report(
    places: dict[str, list[Place]], songs: list[int] | None, tops: tuple[int, ...]
) -> Report:
    """`songs` gives each query's song, so that the intervals allow for songs being easy or hard."""
    measures = [f"top{top}" for top in tops] + ["mrr"]
    figures: dict[str, dict[str, Any]] = {name: {} for name in places}
    for name, own in places.items():
        summary = summarise(own, groups=songs)
        for measure in measures:
            value, *interval = getattr(summary, measure)
            figures[name] |= {measure: value, f"{measure}_ci": interval}
    first = next(iter(places.values()))
    return {
        "queries": len(first),
        "songs": max(place.candidates for place in first),
        "matchers": figures,
        "mcnemar": [
            {"first": a, "second": b, "top": top} | mcnemar(places[a], places[b], top=top)._asdict()
            for a, b in combinations(places, 2)
            for top in tops
        ],
    }


def _as_text(report: Report) -> str:
    measures = [
        measure for measure in MEASURES if measure in next(iter(report["matchers"].values()))
    ]
    figures = [["Matcher", *(MEASURES[measure] for measure in measures)]] + [
        [name, *("{:.3f} ({:.3f}–{:.3f})".format(own[m], *own[f"{m}_ci"]) for m in measures)]
        for name, own in report["matchers"].items()
    ]
    parts = [
        f"{report['queries']:,} queries among {report['songs']:,} songs, "
        "with 95 % confidence intervals",
        _table(figures),
    ]
    if report["mcnemar"]:
        header = ["McNemar's test", "Top", "Only first", "Only second", "Chi-squared", "p"]
        parts.append(_table([header, *map(_mcnemar_row, report["mcnemar"])]))
    return "\n\n".join(parts)


def _mcnemar_row(test: Report) -> list[str]:
    return [
        f"{test['first']} and {test['second']}",
        *(str(test[key]) for key in ("top", "only_first", "only_second")),
        f"{test['chi_squared']:.2f}",
        f"{test['p_value']:.2g}",
    ]


def _table(rows: list[list[str]]) -> str:
    widths = [max(map(len, column)) for column in zip(*rows, strict=True)]
    return "\n".join("  ".join(map(str.ljust, row, widths)).rstrip() for row in rows)
