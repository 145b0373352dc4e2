"""The index of published songs: one derived file, which every worker maps into memory.

The file is stamped with the revisions that it was built from, and replaced in one step.
"""

from functools import lru_cache
from itertools import chain
from pathlib import Path

from django.conf import settings
from django.db.models import QuerySet

from collection.database import folder_lock
from collection.models import Melody, Revision
from retrieval.crowd import crowd_references
from retrieval.engine import Catalogue, CatalogueFileError
from retrieval.models import CROWD
from retrieval.references import melodies_in_use, references_of

# An index this small is rebuilt faster than a searcher would notice.
QUICK_BUILD_MELODIES = 500


def index_path() -> Path:
    return settings.DATA_DIR / "catalogue.index"


def current_catalogue() -> Catalogue:
    """The index to search now. A large one that is out of date serves until it is replaced."""
    catalogue = saved_catalogue()
    if catalogue is None or (lacks_song_changes(catalogue) and _quick_to_build()):
        return refresh_index()
    return catalogue


def saved_catalogue() -> Catalogue | None:
    """None if the file is missing or damaged."""
    try:
        status = index_path().stat()
        return _mapped(index_path(), (status.st_ino, status.st_mtime_ns, status.st_size))
    except (FileNotFoundError, CatalogueFileError):
        return None


def is_current(catalogue: Catalogue) -> bool:
    return catalogue.stamp == Revision.of(Revision.SONGS, CROWD)


def lacks_song_changes(catalogue: Catalogue) -> bool:
    return not catalogue.stamp.startswith(Revision.of(Revision.SONGS))


def refresh_index() -> Catalogue:
    """Rebuild the file if it is missing, damaged or out of date."""
    with folder_lock("index"):
        catalogue = saved_catalogue()
        if catalogue is not None and is_current(catalogue):
            return catalogue
        # Read before the rows, so that a change made meanwhile leaves the file out of date.
        stamp = Revision.of(Revision.SONGS, CROWD)
        references = chain(references_of(_published_melodies()), crowd_references())
        Catalogue.build(references).save(index_path(), stamp)
        return Catalogue.open(index_path())


@lru_cache(maxsize=1)
def _mapped(path: Path, identity: tuple[int, ...]) -> Catalogue:
    return Catalogue.open(path)


def _published_melodies() -> QuerySet[Melody]:
    return melodies_in_use().filter(song__published=True)


def _quick_to_build() -> bool:
    return not _published_melodies()[QUICK_BUILD_MELODIES:].exists()
