import openpyxl
import pandas as pd
import pytest
from openpyxl.utils.escape import unescape

from qbtserver.console.exports import workbook
from tests.exports.reading import export, manifest
from tests.factories import make_participant, make_study, make_task

pytestmark = pytest.mark.django_db


def exported_workbook():
    return openpyxl.load_workbook(export("--format", "excel") / "qbt.xlsx")


def test_the_workbook_holds_what_the_csv_files_hold():
    study = make_study()
    for song in study.songs.all():
        make_task(make_participant(study, age=30, theory_training=0.1), song)
    folder, csv_folder = export("--format", "excel"), export()
    sheets = pd.read_excel(folder / "qbt.xlsx", sheet_name=None)
    assert {name: len(sheet) for name, sheet in sheets.items()} == manifest(folder)["counts"]
    for name, sheet in sheets.items():
        from_csv = pd.read_csv(csv_folder / f"{name}.csv")
        pd.testing.assert_frame_equal(sheet, from_csv, check_dtype=False)


@pytest.mark.parametrize(
    "text", ["=1+1", "007", " <b> & ]]> ", "two\r\nlines", "_x0041_ and_more", "茉莉花 🎵"]
)
def test_text_stays_the_same_text(text):
    make_participant(make_study(), specific_training=text)
    cell = exported_workbook()["users"]["L2"]
    assert (unescape(cell.value), cell.data_type) == (text, "s")


@pytest.mark.parametrize(
    ("text", "shown"),
    [("bell\a, \uffff", "bell\ufffd, \ufffd"), ("🎵" * 16_384, workbook.TOO_LONG)],
    ids=["not XML", "too long"],
)
def test_text_that_excel_cannot_hold_does_not_spoil_the_file(text, shown):
    make_participant(make_study(), specific_training=text)
    assert exported_workbook()["users"]["L2"].value == shown


@pytest.mark.parametrize(("limit", "value"), [("SHEET_ROWS", 2), ("SHEET_BYTES", 5000)])
def test_a_table_too_long_for_a_sheet_continues_on_another(monkeypatch, limit, value):
    monkeypatch.setattr(workbook, limit, value)
    study = make_study()
    people = [make_participant(study, specific_training="x" * 3000) for _ in range(4)]
    sheets = [sheet for sheet in exported_workbook() if sheet.title.startswith("users")]
    assert {sheet.title: [cell.value for cell in sheet["A"]] for sheet in sheets} == {
        "users": ["id", people[0].pk, people[1].pk],
        "users (2)": ["id", people[2].pk, people[3].pk],
    }
