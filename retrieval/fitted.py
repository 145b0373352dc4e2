"""Error models that a lab has fitted itself. It needs no Django."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path
from pkgutil import resolve_name
from typing import NamedTuple

from .engine import Catalogue, EngineError, Matcher, Taps
from .engine.evaluation import Query
from .engine.voice import Hum


class Family(NamedTuple):
    """The setting that names a model's file, and the engine's parts, which load slowly."""

    setting: str
    fit: str
    model: str
    matcher: str


FAMILIES: dict[type, Family] = {
    Taps: Family(
        "QBT_TAP_MODEL",
        "retrieval.engine.taps.fitting:fit",
        "retrieval.engine.taps.model:TapModel",
        "retrieval.engine.taps.align:Aligner",
    ),
    Hum: Family(
        "QBT_HUM_MODEL",
        "retrieval.engine.voice.fitting:fit",
        "retrieval.engine.voice.model:VoiceModel",
        "retrieval.engine.voice.matcher:HumMatcher",
    ),
}


def fit_model(
    query_type: type, examples: Sequence[tuple[Catalogue, list[Query]]], path: Path
) -> None:
    resolve_name(FAMILIES[query_type].fit)(examples).save(path)


@cache
def fitted_matcher(query_type: type, path: Path) -> Matcher:
    """The default matcher for this kind of query, with the model that `fit_model` wrote."""
    family = FAMILIES[query_type]
    if not path.is_file():
        raise EngineError(f"There is no model file {path}.")
    try:
        model = resolve_name(family.model).load(path)
    except (ValueError, TypeError, KeyError) as error:
        kind = query_type.__name__.lower()
        raise EngineError(f"{path} is not a {kind} model from `qbt fit`.") from error
    return resolve_name(family.matcher)(model)
