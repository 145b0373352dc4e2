import io
import zipfile

from hypothesis import given
from hypothesis import strategies as st

from qbtserver.console.exports.files import File
from qbtserver.console.exports.zipping import zipped


def archive_of(files):
    return zipfile.ZipFile(io.BytesIO(b"".join(zipped(files))))


@given(st.lists(st.binary() | st.lists(st.binary())))
def test_any_files_come_back_whole(contents):
    files = [File(f"歌/{number}", content) for number, content in enumerate(contents)]
    archive = archive_of(files)
    assert [(name, archive.read(name)) for name in archive.namelist()] == [
        (file.path, b"".join(file.chunks())) for file in files
    ]


def test_an_archive_may_hold_more_members_than_sixteen_bits_count():
    archive = archive_of(File(str(number), b"%d" % number) for number in range(66_000))
    assert (len(archive.namelist()), archive.read("65999")) == (66_000, b"65999")
