from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from scipy import sparse
from sklearn.exceptions import NotFittedError

from jointgraph import JointGraphClassifier
from jointgraph.errors import InputError
from jointgraph.estimator.storage import from_arrays, to_arrays
from jointgraph.files import read_arrays, write_arrays


def reloaded(model, folder):
    write_arrays(folder / "model.npz", to_arrays(model))
    return from_arrays(read_arrays(folder / "model.npz"))


@pytest.fixture
def stored(blobs):
    return to_arrays(JointGraphClassifier(random_state=0).fit(*blobs[:2]))


def test_a_model_of_a_data_frame_comes_back_the_same(blobs, tmp_path):
    X, y, _ = blobs
    frame = pd.DataFrame(X, columns=list("abcdé"))
    labels = [["007", "NA", "é "][label] if label >= 0 else None for label in y]
    model = JointGraphClassifier(class_weight={"NA": 2}, random_state=3).fit(frame, labels)
    loaded = reloaded(model, tmp_path)
    assert loaded.get_params() == model.get_params()
    assert loaded.settings_ == model.settings_
    np.testing.assert_array_equal(loaded.predict(frame + 1), model.predict(frame + 1), strict=True)
    np.testing.assert_array_equal(loaded.predict_proba(frame + 1), model.predict_proba(frame + 1))
    np.testing.assert_array_equal(loaded.components_, model.components_)
    with pytest.raises(InputError, match="feature names"):
        loaded.predict(frame[list("bacdé")])


def test_a_model_of_wide_sparse_rows_comes_back_the_same(blobs, tmp_path):
    X, y, _ = blobs
    wide = sparse.hstack([sparse.random_array((120, 2000), density=0.01, rng=0), X])
    model = JointGraphClassifier(class_weight={0: 2}, random_state=np.random.RandomState(0))
    loaded = reloaded(model.fit(wide, y), tmp_path)
    assert loaded.class_weight == {0: 2}
    np.testing.assert_array_equal(loaded.predict_proba(2 * wide), model.predict_proba(2 * wide))
    assert loaded.components_.shape == (model.embedding_.shape[1], 2005)


def test_every_missing_or_cut_array_is_reported(stored):
    for name, array in stored.items():
        with pytest.raises(InputError, match=f"lacks '{name}'"):
            from_arrays({key: value for key, value in stored.items() if key != name})
        with pytest.raises(InputError, match="damaged"):
            from_arrays({**stored, name: array[:-1] if array.ndim else np.array("{")})


def test_a_later_format_is_refused(stored):
    with pytest.raises(InputError, match=r"format 99.*Upgrade"):
        from_arrays({**stored, "version": np.array(99)})


def test_an_unfitted_model_cannot_be_stored():
    with pytest.raises(NotFittedError):
        to_arrays(JointGraphClassifier())


@pytest.mark.parametrize(
    "path",
    sorted(Path(__file__).parent.glob("format_*/*.npz")),
    ids=lambda path: f"{path.parent.name}-{path.stem}",
)
def test_a_released_model_predicts_what_it_did_when_it_was_saved(path, tmp_path):
    saved = read_arrays(path)
    assert f"format_{saved['version']}" == path.parent.name
    for model in (loaded := from_arrays(saved)), reloaded(loaded, tmp_path):
        rows = saved.get("new_rows")
        probabilities = model.predict_proba(
            rows, graph=saved.get("new_links"), hints=saved.get("new_hints")
        )
        np.testing.assert_allclose(probabilities, saved["new_probabilities"], atol=1e-6)
        if rows is not None:
            np.testing.assert_allclose(model.transform(rows), saved["new_embedding"], atol=1e-6)


@pytest.mark.parametrize(("name", "value"), [("scale", 0), ("floor", 0), ("spread", -1)])
def test_values_that_would_predict_nan_are_refused(stored, name, value):
    with pytest.raises(InputError, match="damaged"):
        from_arrays({**stored, name: np.full_like(stored[name], value)})


def test_a_column_that_the_input_lacks_is_refused():
    saved = read_arrays(Path(__file__).parent / "format_1/wide.npz")
    with pytest.raises(InputError, match="damaged: reduction_columns"):
        from_arrays({**saved, "reduction_columns": saved["reduction_columns"] + 10**6})


def test_a_damaged_file_is_named(tmp_path):
    X, y = np.random.default_rng(0).normal(size=(30, 3)), np.arange(30) % 2
    arrays, path = to_arrays(JointGraphClassifier().fit(X, y)), tmp_path / "m.npz"
    write_arrays(path, arrays | {"spread": arrays["spread"][1:]})
    with pytest.raises(InputError, match=r"m\.npz is damaged: spread"):
        from_arrays(read_arrays(path))
    write_arrays(path, arrays)
    whole, expected = path.read_bytes(), from_arrays(arrays).predict_proba(X)
    for place in range(0, len(whole), 97):
        path.write_bytes(whole[:place] + bytes([whole[place] ^ 0xFF]) + whole[place + 1 :])
        try:
            np.testing.assert_array_equal(from_arrays(read_arrays(path)).predict_proba(X), expected)
        except InputError as error:
            assert str(path) in str(error)
