"""A zip archive, written as a stream in constant memory.

`zipfile` keeps an object for every member until the end, and a large .onset export has millions
of members. Here the central directory waits in a temporary file. The layouts are those of
PKWARE's APPNOTE, sections 4.3 and 4.5.3.
"""

import struct
import zlib
from collections.abc import Generator, Iterable, Iterator
from tempfile import TemporaryFile
from typing import NamedTuple

from qbtserver.console.exports.files import CHUNK_BYTES, File, read_back

ZIP64_VERSION = 45
MADE_ON_UNIX = 3 << 8 | ZIP64_VERSION
REGULAR_FILE = 0o100644 << 16
UTF8_NAME, SIZES_FOLLOW = 1 << 11, 1 << 3
STORED, DEFLATED = 0, 8
# Every member is dated 1 January 1980, the format's first day, so that a release shows no date.
TIME, DATE = 0, 1 << 5 | 1
SEE_ZIP64, SEE_ZIP64_COUNT = 0xFFFFFFFF, 0xFFFF


class Member(NamedTuple):
    name: bytes
    flags: int
    method: int
    crc: int = 0
    packed_size: int = 0
    size: int = 0


def zipped(files: Iterable[File]) -> Iterator[bytes]:
    """The archive, in chunks that are worth a write to the network."""
    waiting = bytearray()
    for piece in _archive(files):
        waiting += piece
        if len(waiting) >= CHUNK_BYTES:
            yield bytes(waiting)
            waiting.clear()
    yield bytes(waiting)


def _archive(files: Iterable[File]) -> Iterator[bytes]:
    offset = count = 0
    with TemporaryFile() as directory:
        for path, content in files:
            if isinstance(content, bytes):
                member, length = yield from _stored(path.encode(), content)
            else:
                member, length = yield from _deflated(path.encode(), content)
            directory.write(_directory_entry(member, offset))
            offset += length
            count += 1
        yield from read_back(directory)
        yield _end(count, directory.tell(), offset)


def _stored(name: bytes, content: bytes) -> Generator[bytes, None, tuple[Member, int]]:
    member = Member(name, UTF8_NAME, STORED, zlib.crc32(content), len(content), len(content))
    whole = b"PK\3\4" + _description(member, b"") + name + content
    yield whole
    return member, len(whole)


def _deflated(name: bytes, chunks: Iterable[bytes]) -> Generator[bytes, None, tuple[Member, int]]:
    member = Member(name, UTF8_NAME | SIZES_FOLLOW, DEFLATED, 0, SEE_ZIP64, SEE_ZIP64)
    extra = _zip64(0, 0)
    header = b"PK\3\4" + _description(member, extra) + name + extra
    yield header
    packer = zlib.compressobj(zlib.Z_BEST_SPEED, wbits=-zlib.MAX_WBITS)
    crc = size = packed_size = 0
    for chunk in chunks:
        packed = packer.compress(chunk)
        crc, size, packed_size = (
            zlib.crc32(chunk, crc),
            size + len(chunk),
            packed_size + len(packed),
        )
        yield packed
    rest = packer.flush()
    packed_size += len(rest)
    descriptor = b"PK\7\x08" + struct.pack("<IQQ", crc, packed_size, size)
    yield rest + descriptor
    member = member._replace(crc=crc, packed_size=packed_size, size=size)
    return member, len(header) + packed_size + len(descriptor)


def _directory_entry(member: Member, offset: int) -> bytes:
    extra = b""
    if max(member.size, member.packed_size, offset) >= SEE_ZIP64:
        extra = _zip64(member.size, member.packed_size, offset)
        member, offset = member._replace(size=SEE_ZIP64, packed_size=SEE_ZIP64), SEE_ZIP64
    start = b"PK\1\2" + struct.pack("<H", MADE_ON_UNIX)
    place = struct.pack("<HHHII", 0, 0, 0, REGULAR_FILE, offset)
    return start + _description(member, extra) + place + member.name + extra


def _description(member: Member, extra: bytes) -> bytes:
    """The fields that a member's header and its directory entry share."""
    name, flags, method, *sums = member
    return struct.pack(
        "<5H3I2H", ZIP64_VERSION, flags, method, TIME, DATE, *sums, len(name), len(extra)
    )


def _zip64(*values: int) -> bytes:
    return struct.pack(f"<HH{len(values)}Q", 1, 8 * len(values), *values)


def _end(count: int, size: int, offset: int) -> bytes:
    short_count = min(count, SEE_ZIP64_COUNT)
    short = (short_count, short_count, min(size, SEE_ZIP64), min(offset, SEE_ZIP64))
    end = b"PK\5\6" + struct.pack("<4H2IH", 0, 0, *short, 0)
    if count < SEE_ZIP64_COUNT and max(size, offset) < SEE_ZIP64:
        return end
    record = struct.pack("<2H2I4Q", MADE_ON_UNIX, ZIP64_VERSION, 0, 0, count, count, size, offset)
    locator = b"PK\6\7" + struct.pack("<IQI", 0, offset + size, 1)
    return b"PK\6\6" + struct.pack("<Q", len(record)) + record + locator + end
