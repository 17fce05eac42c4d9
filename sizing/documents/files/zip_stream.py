"""A zip file that is sent while it is written."""

from collections.abc import Iterable, Iterator, Mapping
from io import RawIOBase
from typing import Any
from zipfile import ZIP_DEFLATED, ZipFile, ZipInfo


class _Pipe(RawIOBase):
    """It can't seek, so `ZipFile` writes each member's size after it, and never goes back."""

    def __init__(self) -> None:
        self._pieces: list[bytes] = []

    def write(self, data: Any) -> int:
        self._pieces.append(bytes(data))
        return len(data)

    def take(self) -> bytes:
        taken, self._pieces = b"".join(self._pieces), []
        return taken


def zip_chunks(members: Mapping[str, Iterable[bytes]]) -> Iterator[bytes]:
    pipe = _Pipe()
    with ZipFile(pipe, "w") as archive:
        for name, chunks in members.items():
            member = ZipInfo(name)
            member.compress_type = ZIP_DEFLATED
            with archive.open(member, "w") as file:
                for chunk in chunks:
                    file.write(chunk)
                    if piece := pipe.take():
                        yield piece
    yield pipe.take()
