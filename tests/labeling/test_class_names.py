import numpy as np
import pytest

from jointgraph.errors import InputError
from jointgraph.labeling.reading.class_file import described_classes
from jointgraph.labeling.round.class_names import combined
from jointgraph.labeling.round.labeling_round import label_rows


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("c.txt", "\ufeffa:b: first, and more\r\n\r\n café \r\n"),
        ("c.txt", "a:b\tfirst, and more\ncafé:"),
        ("c.csv", 'a:b,"first, and more"\ncafé,\n'),
        ("c.csv", "id;Name;Description\n1;a:b;first, and more\n2;café;\n"),
        ("c.json", '{"a:b": "first, and more", "café": null}'),
        ("c.json", '[{"name": "a:b", "description": "first, and more"}, {"name": "café"}]'),
    ],
)
def test_files_of_classes(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert described_classes(tmp_path / name) == {"a:b": "first, and more", "café": ""}


@pytest.mark.parametrize(
    ("given", "cause"),
    [
        (["a"], "fewer than two"),
        (["a", "b", "A "], "twice"),
        (range(201), "limit of 200"),
        ("missing.txt", "Cannot read missing.txt"),
    ],
)
def test_classes_that_cannot_be_used(given, cause):
    with pytest.raises(InputError, match=cause):
        described_classes(given)


def test_labels_share_out_only_what_the_names_gave_to_labeled_classes():
    by_names, by_labels = np.array([[0.3, 0.3, 0.4]]), np.array([[0.8, 0.2, 0]])
    result = combined(by_names, by_labels, np.array([True, True, False]), weight=0.5)
    assert result[0] == pytest.approx([0.4, 0.2, 0.4])


@pytest.mark.parametrize(("per_class", "as_rows"), [(2, False), (5, True)])
def test_names_become_labeled_rows_once_there_are_labels_enough(per_class, as_rows):
    rng, truth, names = np.random.default_rng(100), np.arange(90) % 3, np.eye(3, 6)
    X = np.hstack([names[truth] + 0.2 * rng.normal(size=(90, 6)), rng.normal(size=(90, 1)) / 9])
    y = np.where(np.arange(90) < 3 * per_class, truth, -1)
    done = label_rows(X, y, names=names)
    assert (done.labeler.names is None) == as_rows
    assert len(done.estimator._predictor.embedding) == 90 + 3 * as_rows
    assert np.mean(done.probabilities.argmax(axis=1) == truth) > 0.95
    if as_rows:
        assert done.held_out.rows.tolist() == [*range(15)]
