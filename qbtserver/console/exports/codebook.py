"""The codebook: what each file and column of an export means, in Markdown."""

from collections.abc import Iterator, Sequence

from qbtserver.console.exports.formats import Format
from qbtserver.console.exports.selection import Selection
from qbtserver.console.exports.tables import Table

CONVENTIONS = """\
An empty cell is a question that was not answered, or a value that was not recorded. A list of
numbers is joined by a comma and a space; a task's six lists pair up by position, and `NaN` stands
for a missing release or position. Times of day are ISO 8601, in UTC.

`manifest.json` gives the number of rows in each table, and of those left out. It is written last,
so an export without it is unfinished. `sha256sum -c checksums.sha256` checks the files."""


def codebook(form: Format, tables: Sequence[Table], selection: Selection) -> str:
    parts = [f"# Codebook: {form.title}", form.about, _scope(selection), CONVENTIONS, *form.notes]
    parts += ["\n".join(_table(table)) for table in tables]
    return "\n\n".join(parts) + "\n"


def _scope(selection: Selection) -> str:
    if selection.release:
        return (
            "This is a release: it holds only participants who agreed to publication, under fresh "
            "ids, and no free text, dates, lyrics or audio. Takes that an experimenter excluded "
            f"are {'included' if selection.everything else 'left out'}."
        )
    if selection.everything:
        return "Previews, and takes that an experimenter excluded, are included."
    return (
        "Previews, and takes that an experimenter excluded, are left out. "
        "Export with the `everything` option to have them too."
    )


def _table(table: Table) -> Iterator[str]:
    yield from (f"## {table.name}", "", table.about, "")
    yield from ("| Column | Type | Meaning |", "|---|---|---|")
    for column in table.columns:
        meaning = f"{column.about} {column.release.value}".strip()
        yield f"| `{column.name}` | {column.kind.value} | {meaning} |"
