"""Public files: taken from the user's data folder, or downloaded into a cache."""

import shutil
import zipfile
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pooch
import requests

from jointgraph.data.checksums import content_checksum, file_checksum
from jointgraph.errors import InputError

RETRIES = 3
TIMEOUT_SECONDS = 60


@dataclass(frozen=True)
class Source:
    file: str
    url: str
    checksum: str
    """Of the download, as `algorithm:digest`."""
    content_checksum: str | None = None
    """Lets a repacked copy in the data folder pass."""


def copy_source(
    entry: Mapping[str, Any], copy: Path, data_dir: Path | None, cache_dir: Path | None
) -> None:
    """Copy the file that an entry of the catalog names, or zip the files of its folder."""
    if "folder" not in entry:
        shutil.copyfile(fetch(Source(**entry), data_dir, cache_dir), copy)
        return

    def member(name: str, checksum: str) -> Path:
        url = f"{entry['url']}/{entry.get('remote_file', name)}"
        return fetch(Source(f"{entry['folder']}/{name}", url, checksum), data_dir, cache_dir)

    if "checksums" not in entry:
        shutil.copyfile(member(entry["file"], entry["checksum"]), copy)
        return
    with zipfile.ZipFile(copy, "w") as archive:
        for name, checksum in entry["checksums"].items():
            content = member(name, checksum).read_bytes()
            archive.writestr(zipfile.ZipInfo(name), content)  # undated, so always the same bytes


def fetch(source: Source, data_dir: Path | None, cache_dir: Path | None) -> Path:
    """Return the path of a checked copy of `source`."""
    if data_dir and (data_dir / source.file).exists():
        return _checked(data_dir / source.file, source)
    cache = pooch.create(
        path=cache_dir or pooch.os_cache("jointgraph"),
        base_url="",
        registry={source.file: source.checksum},
        urls={source.file: source.url},
        retry_if_failed=RETRIES,
    )
    downloader = pooch.HTTPDownloader(progressbar=True, timeout=TIMEOUT_SECONDS, chunk_size=2**16)
    try:
        return Path(cache.fetch(source.file, downloader=downloader))
    except (requests.RequestException, ValueError) as error:
        cause = "its checksum is wrong" if "hash" in str(error) else str(error)
        place = data_dir or "a folder, add `--config data_dir=THAT_FOLDER`"
        raise InputError(
            f"Could not download {source.url}: {cause}. Get the file another way, put it as "
            f"{source.file} in {place}, and run again."
        ) from error


def _checked(path: Path, source: Source) -> Path:
    algorithm = source.checksum.partition(":")[0]
    if file_checksum(path, algorithm) == source.checksum:
        return path
    if source.content_checksum and content_checksum(path) == source.content_checksum:
        return path
    raise InputError(
        f"{path} does not have the content of {source.url}. Replace it with that file, or remove "
        "it to have it downloaded."
    )
