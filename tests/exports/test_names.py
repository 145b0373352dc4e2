import pytest

from qbtserver.console.exports.names import file_names


@pytest.mark.parametrize(
    ("title", "name"),
    [
        ("Happy Birthday", "Happy Birthday"),
        ("茉莉花", "茉莉花"),
        ("../../up", "_.._up"),
        ('Who? <Me>: "A|B"\\*\n', "Who_ _Me__ _A_B____"),
        ("Ends with a dot. ", "Ends with a dot"),
        ("...", "_"),
        ("nul", "_nul"),
        ("COM1.x", "_COM1.x"),
        ("花" * 200, "花" * 33),
    ],
)
def test_a_title_becomes_a_name_that_every_system_accepts(title, name):
    assert file_names([title]) == {title: name}


def test_titles_that_a_file_system_would_confuse_are_numbered():
    titles = ["Caf\u00e9", "Cafe\u0301", "CAF\u00c9", "caf\u00e9 (2)"]
    assert list(file_names(titles).values()) == ["Café", "Café (2)", "CAFÉ (3)", "café (2) (2)"]
