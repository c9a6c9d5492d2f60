"""Checksums of a file's bytes, and of its content however it was packed."""

import hashlib
import tarfile
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path

from jointgraph.errors import InputError
from jointgraph.files import digest, folder_fingerprint


def file_checksum(path: Path, algorithm: str = "sha256") -> str:
    return folder_fingerprint(path, lambda file: f"{algorithm}:{digest(file, algorithm)}")


def content_checksum(path: Path) -> str:
    """Hash the members' names and lines, ignoring their order, the packing and the line ends."""
    try:
        digests = sorted(
            hashlib.sha256(b"\n".join([name.encode(), *data.rstrip().splitlines()])).digest()
            for name, data in _members(path)
        )
    except (tarfile.TarError, zipfile.BadZipFile, zlib.error, EOFError) as error:
        raise InputError(f"{path} is cut off, or is no archive ({error}).") from error
    return f"sha256:{hashlib.sha256(b''.join(digests)).hexdigest()}"


def _members(path: Path) -> Iterator[tuple[str, bytes]]:
    if path.name.endswith(".tar.gz"):
        with tarfile.open(path, "r:gz") as tar:
            for member in tar:
                if member.isfile() and (file := tar.extractfile(member)):
                    yield member.name.removeprefix("./"), file.read()
    elif path.suffix == ".zip":
        with zipfile.ZipFile(path) as archive:
            yield from ((i.filename, archive.read(i)) for i in archive.infolist() if not i.is_dir())
    else:
        yield "", path.read_bytes()
