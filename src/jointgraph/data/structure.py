"""The data of Franceschi et al. (2019), on which methods that learn a graph are compared."""

from pathlib import Path
from typing import Any

from sklearn.datasets import load_breast_cancer, load_wine
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.preprocessing import scale

from jointgraph.data.corpora import newsgroups
from jointgraph.data.dataset import Dataset


def wine() -> Dataset:
    return _standardised(load_wine())


def cancer() -> Dataset:
    return _standardised(load_breast_cancer())


def common_words(archive: Path, groups: list[str]) -> Dataset:
    """Return the tf-idf of the words that one post in twenty has, without stop words."""
    posts = newsgroups(archive, groups)
    weigher = TfidfVectorizer(stop_words="english", min_df=0.05, smooth_idf=False)
    return Dataset(posts.labels, posts.classes, weigher.fit_transform(posts.inputs).toarray())


def _standardised(data: Any) -> Dataset:
    return Dataset(data.target, data.target_names.tolist(), scale(data.data))
