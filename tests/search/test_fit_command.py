import json

import pytest
from django.core.management import CommandError

from retrieval.engine import EngineError, get_matcher
from retrieval.matchers import configured_matcher
from tests.search.commands import qbt


def test_a_fitted_model_can_be_evaluated_and_served(folders, tmp_path, settings):
    options, model = folders(takes=4), tmp_path / "lab.json"

    assert f"QBT_TAP_MODEL={model}" in qbt("fit", model, *options)

    figures = json.loads(qbt("evaluate", *options, "--matcher", model, "--json"))["matchers"]
    assert figures[str(model)]["mrr"] > 0.95
    settings.TAP_MODEL = str(model)
    assert configured_matcher("align").version != get_matcher("align").version


def test_sung_queries_give_a_hum_model(folders, tmp_path, settings):
    options, model = folders(takes=4, sung=True), tmp_path / "lab.json"

    assert f"QBT_HUM_MODEL={model}" in qbt("fit", model, *options)

    figures = json.loads(qbt("evaluate", *options, "--matcher", model, "--json"))["matchers"]
    assert figures[str(model)]["mrr"] > 0.95
    settings.HUM_MODEL = str(model)
    assert configured_matcher("hum").version != get_matcher("hum").version


def test_too_few_queries_are_refused(folders, tmp_path):
    with pytest.raises(CommandError, match="There are 12, of 6"):
        qbt("fit", tmp_path / "lab.json", *folders())

    assert not (tmp_path / "lab.json").exists()


@pytest.mark.parametrize(
    "text", ["", "[]", '{"prices": 1}', '{"prices": {}, "presence": [], "vocalsearch": {}}']
)
def test_a_file_that_is_no_model_is_named(tmp_path, settings, text):
    settings.HUM_MODEL = str(tmp_path / "other.json")
    (tmp_path / "other.json").write_text(text)

    with pytest.raises(EngineError, match=r"other\.json is not a hum model"):
        configured_matcher("hum")
