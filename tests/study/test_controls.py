import numpy as np

from jointgraph.study import controls


def test_each_domain_is_centred_by_itself(monkeypatch):
    monkeypatch.setattr(controls, "bridge", lambda X, y, domains: X)
    X, domains = np.array([[1.0], [10], [3], [30]]), np.array([0, 1, 0, 1])
    assert controls.bridge_centred(X, None, domains).ravel().tolist() == [-1, -10, 1, 10]
