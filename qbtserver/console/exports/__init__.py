"""Exports, the same from the command, the API and the console.

A `Selection` says which rows, a `Format` which tables in which files, and an `Export` streams
them from one snapshot of the database, into a folder or a zip.
"""

from qbtserver.console.exports.export import Export
from qbtserver.console.exports.formats import FORMATS, Format
from qbtserver.console.exports.selection import Selection

__all__ = ["FORMATS", "Export", "Format", "Selection"]
