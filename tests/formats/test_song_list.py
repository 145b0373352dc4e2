import datetime
import io

import pytest
from openpyxl import Workbook

from collection.formats import FormatError
from collection.formats.song_list import parse_song, parse_song_rows

CLEAN = (
    "Song Title,Artist,Year,Start time,Section,Lyrics\n"
    'Frère Jacques,Anonyme,1780,83,C,"Dormez-vous, dormez-vous?\nSonnez les ""matines"""\n'
    "Don’t Stop,Beyoncé,,5,MT,Señor\n"
)
SEMICOLONS = CLEAN.replace(",", ";").replace("; ", ", ")


def songs(data, suffix=".csv"):
    return [parse_song(row) for row in parse_song_rows(data, suffix)]


def test_a_clean_list_is_read():
    first, second = songs(CLEAN.encode())
    assert (first.title, first.year, first.start_time) == ("Frère Jacques", 1780, 83)
    assert first.lyrics == 'Dormez-vous, dormez-vous?\nSonnez les "matines"'
    assert (second.artist, second.year, second.song_section) == ("Beyoncé", None, "MT")


FORMS = {
    "semicolons": SEMICOLONS.encode(),
    "Excel's sep line": f"sep=;\n{SEMICOLONS}".encode(),
    "BOM": CLEAN.encode("utf-8-sig"),
    "Windows": CLEAN.replace("\n", "\r\n").encode("cp1252"),
    "Unicode text": SEMICOLONS.replace(";", "\t").encode("utf-16"),
    "old Mac line ends": CLEAN.replace("\n", "\r").encode(),
    "header case": CLEAN.replace("Song Title,Artist", " SONG_TITLE , artist").encode(),
    "blank rows": CLEAN.replace("Don’t", "\n,,,,,\nDon’t").encode() + b"\n\n",
    "title row": f"Songs\nSong,for the pilot\n\n{CLEAN}".encode(),
    "minutes": CLEAN.replace(",83,", ",1:23,").replace(",5,", ",0:05,").encode(),
    "hours": CLEAN.replace(",83,", ",0:01:23,").replace(",5,", ",00:00:05,").encode(),
    "minutes saved as hours": CLEAN.replace(",83,", ",01:23:00,")
    .replace(",5,", ",00:05:00,")
    .encode(),
    "spelt-out sections": CLEAN.replace(",C,", ",Chorus,").replace(",MT,", ",main theme,").encode(),
}


@pytest.mark.parametrize("form", FORMS)
def test_a_list_as_people_save_it_reads_like_the_clean_one(form):
    assert songs(FORMS[form]) == songs(CLEAN.encode())


@pytest.mark.parametrize(
    ("title", "encoding"),
    [
        ("Café", "cp1252"),
        ("Für Elise", "cp1252"),
        ("Don’t Stop", "cp1252"),
        ("La Niña", "cp1252"),
        ("Garota de Ipanema, canção", "cp1252"),
        ("Hyvää yötä", "cp1252"),
        ("Voilà où ça mène", "cp1252"),
        ("é", "utf-8"),
        ("茉莉花", "utf-8"),
    ],
)
def test_titles_survive_their_encoding(title, encoding):
    assert songs(f'Title,Year\r\n"{title}",1900\r\n'.encode(encoding))[0].title == title


@pytest.mark.parametrize(
    ("title", "encoding"),
    [("Калинка, малинка моя", "cp1251"), ("茉莉花 好一朵美丽的茉莉花", "gbk")],
)
def test_a_list_in_another_code_page_is_refused_with_the_fix(title, encoding):
    with pytest.raises(FormatError, match="Save it as UTF-8"):
        songs(f'Title,Year\r\n"{title}",1900\r\n'.encode(encoding))


def test_a_workbook_reads_like_the_clean_list():
    workbook = Workbook()
    workbook.active.append(["Notes to self"])
    sheet = workbook.create_sheet()
    sheet.append(["Pilot"])
    sheet.append([None, "Title", "Artist", "Year", "Start", "Section", "Lyrics"])
    lyrics = 'Dormez-vous, dormez-vous?\nSonnez les "matines"'
    sheet.append([None, "Frère Jacques", "Anonyme", 1780.0, datetime.time(1, 23), "C", lyrics])
    sheet.append([None, "Don’t Stop", "Beyoncé", None, datetime.time(0, 0, 5), "MT", "Señor"])
    sheet["E3"].number_format = "h:mm"  # What Excel makes of a typed 1:23.
    workbook.save(output := io.BytesIO())
    assert songs(output.getvalue(), ".xlsx") == songs(CLEAN.encode())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("Artist,Year\nA,1990", "No header row"),
        ("Title,Lyrics,lyrics\nA,b,c", "two “lyrics” columns"),
        ('Title,Lyrics\nA,"la la\nB,lo lo\n', "Row 2 opens a quotation mark"),
        ("Title,Lyrics\nA,la, la", "“la” is beyond the last column"),
        ("Title,Year\nA,sixties", "“sixties” is not a year"),
        ("Title,Start\nA,1:75", "“1:75” is not a time"),
        ("Title,Start,End\nA,1:00,30", "ends at 30, before it starts at 1:00"),
        ("Title,Year\n,1990", "title is missing"),
    ],
)
def test_a_bad_list_is_refused_with_the_cause(text, cause):
    with pytest.raises(FormatError, match=cause):
        songs(text.encode())


def test_a_file_that_only_claims_to_be_a_workbook_is_refused():
    with pytest.raises(FormatError, match="not an xlsx workbook"):
        songs(CLEAN.encode(), ".xlsx")
