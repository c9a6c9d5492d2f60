import json

import numpy as np
import pytest
from scipy.spatial.distance import pdist

from jointgraph.errors import InputError
from jointgraph.features.blocks.block import Settings
from jointgraph.features.blocks.vectors import Vectors, read_vector_column
from jointgraph.features.column_kinds import choose_columns
from jointgraph.features.table_features import TableFeaturizer
from jointgraph.tables.table import Table

VECTORS = np.random.default_rng(0).normal(size=(30, 12)).round(4) * np.arange(1, 13)
SPELLINGS = {
    "json": lambda v: json.dumps(v.tolist()),
    "numpy": str,
    "repr": lambda v: repr(v.astype(np.float32)),
    "scalars": lambda v: str(list(v)),
    "tuple": lambda v: str(tuple(v.tolist())),
    "postgres": lambda v: "{" + ",".join(map(str, v)) + "}",
    "bare": lambda v: " ".join(map(str, v)),
}


def table(cells, **more):
    return Table("t.csv", {"v": cells, **more}, list(range(2, len(cells) + 2)))


def fitted(cells):
    return TableFeaturizer.fit(table(cells), choose_columns(table(cells)), Settings())


@pytest.mark.parametrize("spelling", SPELLINGS)
def test_vectors_however_they_are_printed(spelling):
    cells = table([*map(SPELLINGS[spelling], VECTORS)])
    assert choose_columns(cells).used == {"v": "vector"}
    np.testing.assert_allclose(read_vector_column(cells, "v"), VECTORS, rtol=1e-5)


def test_features_keep_the_ratios_of_distances_and_survive_json():
    cells = [*map(str, VECTORS.tolist()), "", "[]"]
    featurizer, (matrix, *_) = fitted(cells)
    assert np.ptp(pdist(matrix[:30]) / pdist(VECTORS)) < 1e-12
    np.testing.assert_allclose(matrix[30:], [matrix[:30].mean(axis=0)] * 2)
    restored = Vectors.from_arrays(json.loads(json.dumps(featurizer.blocks[0].to_arrays())))
    np.testing.assert_array_equal(restored.transform(table(cells)), matrix)


@pytest.mark.parametrize("dtype", [np.float32, np.float64])
def test_the_largest_float_is_a_gap(dtype):
    vectors = VECTORS.astype(dtype)
    vectors[3, 5], vectors[4, 0] = np.inf, -np.inf
    spellings = (np.nan_to_num(vectors), np.where(np.isinf(vectors), np.nan, vectors))
    largest, gaps = (fitted([*map(str, each.tolist())])[1].matrix for each in spellings)
    np.testing.assert_array_equal(largest, gaps)


def test_a_vector_of_another_length_is_named():
    cells = [*map(str, VECTORS.tolist())]
    with pytest.raises(InputError, match=r"line 32: .* not a vector of 12 numbers"):
        fitted([*cells, "[1, 2]"])
    with pytest.raises(InputError, match=r"line 2: .* not a vector of 12 numbers"):
        fitted(cells)[0].transform(table(["[1, 2]"]))


def test_what_only_looks_like_a_vector():
    rows = range(30)
    kinds = choose_columns(
        table(
            [str(np.arange(2000.0) + row) for row in rows],
            phone=[f"+33 6 12 34 {row + 10}" for row in rows],
            amount=[f"1 234 567 {row * 7 % 30 + 100}.5" for row in rows],
        )
    )
    assert "vector" not in kinds.used.values()
    assert "cut short" in kinds.ignored["v"]
