"""All that is packed in a file: an archive's members, a PDF's text, a notebook's pictures."""

import base64
import bz2
import gzip
import io
import logging
import lzma
import re
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import suppress
from typing import IO, Any

DEEPEST, MOST_BYTES = 6, 2**30
_BASE64 = re.compile(rb"(?<![\w+/])[A-Za-z0-9+/]{200,}+")
_STREAMS: dict[bytes, Callable[[IO[bytes]], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_ZLIB = (b"\x78\x01", b"\x78\x9c", b"\x78\xda")
_UNREADABLE = (b"7z\xbc\xaf", b"Rar!\x1a", b"\x28\xb5\x2f\xfd")  # 7-Zip, RAR, Zstandard
_DAMAGE = (OSError, EOFError, ValueError, RuntimeError, zlib.error, lzma.LZMAError)
_DAMAGED = "it is damaged, or locked with a password"


class CannotLookInside(Exception):
    """The message says why."""


def _text_of_pdf(content: bytes) -> bytes:
    from pypdf import PdfReader

    logging.getLogger("pypdf").setLevel(logging.CRITICAL)
    try:
        pages = PdfReader(io.BytesIO(content)).pages
        return "\n".join(page.extract_text() for page in pages).encode(errors="replace")
    except Exception:  # pypdf raises errors of many kinds for a damaged file
        raise CannotLookInside(_DAMAGED) from None


def _members(content: bytes, most: int) -> Iterator[tuple[str, bytes]]:
    """None is read much past `most` bytes."""
    file = io.BytesIO(content)
    if content.startswith(_UNREADABLE):
        raise CannotLookInside("it is not packed as zip, tar, gzip, bzip2 or xz")
    if content.startswith(b"PK\3\4"):
        with zipfile.ZipFile(file) as archive:
            for entry in archive.infolist():
                with archive.open(entry) as stream:
                    yield entry.filename, stream.read(most + 1)
    elif content.startswith(b"%PDF-"):
        yield "", _text_of_pdf(content)
    elif opener := next((o for start, o in _STREAMS.items() if content.startswith(start)), None):
        yield "", opener(file).read(most + 1)
    elif content.startswith(_ZLIB):
        with suppress(zlib.error):  # two bytes are no proof
            yield "", zlib.decompressobj().decompress(content, most + 1)
    elif content[257:262] == b"ustar":
        with tarfile.open(fileobj=file) as tar:
            for member in filter(tarfile.TarInfo.isfile, tar):
                yield member.name, (tar.extractfile(member) or io.BytesIO()).read(most + 1)
    else:
        for run in _BASE64.findall(content):
            yield "", base64.b64decode(run + b"=" * (-len(run) % 4)) if len(run) % 4 != 1 else b""


def unpacked(name: str, content: bytes) -> Iterator[tuple[str, bytes]]:
    """The file itself, and then all that is in it, each with its path."""
    left = MOST_BYTES

    def walk(name: str, content: bytes, depth: int) -> Iterator[tuple[str, bytes]]:
        nonlocal left
        left -= len(content)
        if left < 0 or depth > DEEPEST:
            raise CannotLookInside(f"it unpacks to over 1 GB, or over {DEEPEST} levels")
        yield name, content
        try:
            for inner, packed in _members(content, left):
                yield from walk(f"{name}/{inner}".rstrip("/"), packed, depth + 1)
        except (*_DAMAGE, tarfile.TarError, zipfile.BadZipFile):
            raise CannotLookInside(_DAMAGED) from None

    return walk(name, content, 0)
