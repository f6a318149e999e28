"""Unpacking the dataset's .tar.zst as a stream, trusting nothing in it."""

import io
import shutil
import tarfile
from pathlib import Path, PurePosixPath
from typing import Any, BinaryIO

import zstandard

from hub.settings import MIB
from hub.tasks.sources import is_clutter

MAX_FILE = 1024 * MIB
_ZSTD_MAGIC = b"\x28\xb5\x2f\xfd"
_SKIPPABLE_MAGIC = b"\x2a\x4d\x18"


class _Decompressed(io.RawIOBase):
    """Unlike zstandard's own reader, this one raises when the stream was cut short."""

    def __init__(self, file: BinaryIO) -> None:
        self._file = file
        self._decompressor = zstandard.ZstdDecompressor(max_window_size=2**31)
        self._frame = self._decompressor.decompressobj()
        self._ready = io.BytesIO()

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        while not (count := self._ready.readinto(buffer)):
            chunk = (self._frame.unused_data if self._frame.eof else b"") or self._file.read(4096)
            if self._frame.eof:
                if not chunk:
                    break
                self._frame = self._decompressor.decompressobj()
            elif not chunk:
                raise EOFError("it ends early")
            self._ready = io.BytesIO(self._frame.decompress(chunk))
        return count


def unpack(archive: Path, target: Path) -> list[tuple[Path | None, str]]:
    """Write the archive's files under `target`, and list what was wrong.

    Each fault comes with the path that it spoils, or None if it concerns the archive itself.
    """
    faults: list[tuple[Path | None, str]] = []
    last = None
    try:
        with archive.open("rb") as file:
            magic = file.peek(4)[:4]
            is_zstd = magic == _ZSTD_MAGIC or magic[1:] == _SKIPPABLE_MAGIC
            stream = io.BufferedReader(_Decompressed(file)) if is_zstd else file
            with tarfile.open(fileobj=stream, mode="r|*") as tar:
                for member in tar:
                    parts = PurePosixPath(member.name).parts
                    if member.isdir() or any(map(is_clutter, parts)):
                        continue
                    if member.name.startswith("/") or ".." in parts:
                        inside = parts[: parts.index("..")] if parts[0][0] != "/" else ()
                        spoiled = target.joinpath(*inside, "_") if inside else None
                        faults.append((spoiled, f"{member.name} points outside its folder"))
                        continue
                    last = target.joinpath(*parts)
                    if fault := _write(tar, member, last, target):
                        faults.append((last, f"{member.name} {fault}"))
            # The checksum, and any sign that the file was cut, come after the last member.
            while stream.read(MIB):
                pass
    except (tarfile.TarError, zstandard.ZstdError, EOFError, OSError) as error:
        faults.append((None, f"cannot be read to its end as a .tar.zst archive: {error}"))
        if last:
            faults.append((last, "the archive breaks off in this task"))
    return faults


def _write(tar: tarfile.TarFile, member: tarfile.TarInfo, path: Path, root: Path) -> str | None:
    if member.size > MAX_FILE:
        return f"is larger than {MAX_FILE // MIB} MiB"
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        # tar stores a repeated file as a hard link. Nothing under the root is a symbolic link.
        if member.islnk() and (original := root / member.linkname).resolve().is_relative_to(
            root.resolve()
        ):
            shutil.copyfile(original, path)
        elif member.isfile() and (content := tar.extractfile(member)):
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
        else:
            return "is a link or a device, which may point outside its folder"
    except (OSError, ValueError) as error:
        return f"cannot be unpacked: {getattr(error, 'strerror', error)}"
    return None
