"""The paper's corpora: 20 Newsgroups and the TREC questions."""

import tarfile
from collections.abc import Iterator
from pathlib import Path, PurePosixPath

import numpy as np

from jointgraph.data.dataset import Dataset
from jointgraph.errors import InputError, did_you_mean

ENCODING = "latin-1"


def posts(archive: Path) -> Iterator[tuple[str, str, str]]:
    """Yield the group, the name and the text of each post, in the order of the archive."""
    with tarfile.open(archive) as tar:
        for member in tar:
            path = PurePosixPath(member.name)
            if member.isfile() and path.name.isdigit() and (file := tar.extractfile(member)):
                yield path.parts[-2], "/".join(path.parts[-3:]), file.read().decode(ENCODING)


def newsgroups(archive: Path, groups: list[str]) -> Dataset:
    """Return the posts of some groups, with headers, pooling the train and test folders."""
    everything = sorted(posts(archive))
    known = {group for group, _, _ in everything}
    for group in groups:
        if group not in known:
            raise InputError(f"{archive} has no group {group!r}.{did_you_mean(group, known)}")
    chosen = [(groups.index(group), text) for group, _, text in everything if group in groups]
    return Dataset(np.array([label for label, _ in chosen]), groups, [text for _, text in chosen])


def trec(file: Path) -> Dataset:
    """Return the questions, from lines like `LOC:city Where is ...`, with their coarse class."""
    lines = [line.decode(ENCODING).strip() for line in file.read_bytes().splitlines()]
    tags, questions = zip(*(line.split(" ", 1) for line in lines if line), strict=True)
    classes, labels = np.unique([tag.split(":")[0] for tag in tags], return_inverse=True)
    return Dataset(labels, classes.tolist(), list(questions))
