"""Learn a representation and a sparse graph together from a few labels, then label the rest."""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from jointgraph.version import __version__

if TYPE_CHECKING:
    from jointgraph.classifiers.spreading import spread_labels as spread_labels
    from jointgraph.estimator.classifier import JointGraphClassifier as JointGraphClassifier
    from jointgraph.estimator.splitter import LabeledKFold as LabeledKFold
    from jointgraph.graphs.log_degree import learn_graph as learn_graph
    from jointgraph.labeling.label import label_table as label_table
    from jointgraph.labeling.store.model_file import load as load

# Imported on first use: scikit-learn takes longer to load than most workflow jobs take to run.
_HOMES = {
    "JointGraphClassifier": "jointgraph.estimator.classifier",
    "LabeledKFold": "jointgraph.estimator.splitter",
    "label_table": "jointgraph.labeling.label",
    "learn_graph": "jointgraph.graphs.log_degree",
    "load": "jointgraph.labeling.store.model_file",
    "spread_labels": "jointgraph.classifiers.spreading",
}
__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'jointgraph' has no attribute {name!r}")
    return getattr(import_module(_HOMES[name]), name)


def __dir__() -> list[str]:
    return __all__
