"""Newsgroup topics for domain adaptation: a topic has one group in each domain."""

from pathlib import Path

from jointgraph.data.corpora import newsgroups
from jointgraph.data.dataset import Dataset
from jointgraph.errors import InputError


def shifted_topics(archive: Path, topics: dict[str, list[str]]) -> Dataset:
    """Return a class for each topic, given as {name: [source group, target group]}."""
    for name, pair in topics.items():
        if not isinstance(pair, list) or len(pair) != 2:
            raise InputError(f"Topic {name!r} must be [source group, target group], not {pair!r}.")
    groups = [group for pair in topics.values() for group in pair]
    if repeated := [group for group in groups if groups.count(group) > 1]:
        raise InputError(f"The group {repeated[0]!r} is named twice. Give each group one place.")
    posts = newsgroups(archive, groups)
    return Dataset(posts.labels // 2, list(topics), posts.inputs, domains=posts.labels % 2)
