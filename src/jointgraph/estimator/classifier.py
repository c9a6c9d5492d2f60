"""`JointGraphClassifier`: scikit-learn's interface to a fit."""

import warnings
from typing import Any, Self

import numpy as np
from numpy.typing import NDArray
from sklearn.base import (
    BaseEstimator,
    ClassifierMixin,
    ClassNamePrefixFeaturesOutMixin,
    TransformerMixin,
)
from sklearn.utils import check_consistent_length, check_random_state
from sklearn.utils.validation import check_is_fitted

from jointgraph.arrays import UNLABELED, Matrix, Vector, is_labeled
from jointgraph.classifiers.labels import as_column, class_weights, encode, labeled_rows
from jointgraph.errors import InputError, UnreachedWarning, UnusedGraphWarning
from jointgraph.estimator.categories import Categories, categories_of, width
from jointgraph.estimator.experts import checked_name, find_experts, needs
from jointgraph.estimator.hints import GivenHints, Hinted
from jointgraph.estimator.progress import STAGES, progress
from jointgraph.estimator.row_names import (
    Names,
    graph_in_order,
    in_order,
    links_in_order,
    row_names,
)
from jointgraph.estimator.tags import GivenTags, has_tags
from jointgraph.estimator.validation import (
    check_degree,
    check_sizes,
    checked_domains,
    checked_features,
    checked_groups,
    has_layers,
    is_featureless,
    side_by_side,
)
from jointgraph.graphs.given import given_edges, links_to_fitted
from jointgraph.methods.committee.fitting import Fit, fit_committee
from jointgraph.methods.committee.linking import fit_with_graph, is_graph_untested
from jointgraph.methods.committee.placing import NodePredictor
from jointgraph.methods.inputs import Inputs
from jointgraph.methods.tags.fitting import with_tags
from jointgraph.methods.tags.scores import f1_scores
from jointgraph.methods.tags.vote import TagVote
from jointgraph.threads import limit_threads


class JointGraphClassifier(
    ClassNamePrefixFeaturesOutMixin, ClassifierMixin, TransformerMixin, BaseEstimator
):
    """Learn a representation and a sparse graph from a few labels, then label the other rows.

    Several experts label the rows: joint learning of Θ and the graph, and plainer graphs and
    linear models. If the rows come with a graph, four or five more experts learn from it.
    Cross-validation inside `fit` weighs and calibrates their votes.

    If y is rows × tags, a row may have any number of them. `classes_` then names the tags, and
    `transduction_` and `predict` give rows × tags of 0 and 1.

    Parameters
    ----------
    method : str
        Which experts vote. "auto" is up to nine of them. "joint" is the paper's method, and
        "joint-plus" and "joint-feedback" extend it. "mix" and "mix-linear" weigh the layers of an
        n × K × d input, "end-to-end" trains through the graph, and "bridge" adapts to the
        `domains` given to `fit`. "knn", "radial", "kalo" and "nca-knn" are the baseline graphs.
        "refined" needs a graph. "module:function" is a method of your own.
    classifier : {"auto", "ls", "poisson"}
        Label Spreading or Poisson learning, on every expert's graph. "auto" is each one's own way.
    degree : float
        The mean number of neighbours in the learned graph, roughly.
    class_weight : str or dict or None
        Multiplies each class's probability. "auto" lifts only classes with less than a fifth of
        the largest class's labels, "balanced" treats all classes as equally common, None aims at
        plain accuracy, and a dict maps classes to weights.
    unlabeled : any value
        What marks an unlabeled row in y, besides None and NaN. "auto" means -1 and "-1", unless
        the only labels are -1 and +1. None means nothing else.
    random_state : int, RandomState or None
        Seeds the folds and the samples.
    n_jobs : int or None
        The most threads to use; -1 is all cores. None leaves the libraries' own limits.
    verbose : bool
        Print each stage of the fit to stderr.

    Attributes
    ----------
    classes_ : array of shape (classes,)
        The sorted classes.
    transduction_ : array of shape (n,)
        The class of each row. A labeled row keeps its label.
    label_distributions_ : array of shape (n, classes)
        Each row's probabilities.
    unreached_ : array of shape (n,)
        True where no path in the graph leads to a label.
    held_out_ : HeldOut or None
        Cross-validated `probabilities` of the labeled `rows`, with their `accuracy` and
        `balanced_accuracy`. None if there are fewer than 10 labels in classes of two or more,
        with copies of a row counted once, and for "bridge".
    graph_ : sparse array of shape (n, n)
        Symmetric weights, of the leading expert. After a fit with a graph, it is the refined one.
    edge_scores_ : sparse array of shape (n, n), or None
        How far each given edge is believed, from 0 to 1. None without a graph.
    embedding_ : array of shape (n, k)
        The learned representation of the rows.
    components_ : array of shape (k, d)
        Θ, in the units of X. Θx is then centred, and may be made unit length. Columns of
        categories come last, with an indicator for each value.
    n_iter_ : int
        The rounds of joint learning, and 1 if the input representation was kept.
    settings_ : dict
        What cross-validation chose. "weights" holds each expert's share.

    Examples
    --------
    >>> from sklearn.datasets import load_digits
    >>> X, truth = load_digits(return_X_y=True)
    >>> y = truth.copy()
    >>> y[200:] = -1
    >>> model = JointGraphClassifier(random_state=0).fit(X, y)
    >>> bool((model.transduction_ == truth).mean() > 0.85)
    True
    """

    _categories: Categories = {}  # noqa: RUF012
    _row_names: Names = None
    _hinted: Hinted | None = None
    _tags: TagVote | None = None
    _tag_type: Any = int

    def __init__(
        self,
        *,
        method: str = "auto",
        classifier: str = "auto",
        degree: float = 10,
        class_weight: Any = "auto",
        unlabeled: Any = "auto",
        random_state: Any = None,
        n_jobs: int | None = None,
        verbose: bool = False,
    ) -> None:
        self.method = method
        self.classifier = classifier
        self.degree = degree
        self.class_weight = class_weight
        self.unlabeled = unlabeled
        self.random_state = random_state
        self.n_jobs = n_jobs
        self.verbose = verbose

    def fit(
        self,
        X: Any,
        y: Any,
        domains: Any = None,
        *,
        graph: Any = None,
        groups: Any = None,
        hints: Any = None,
    ) -> Self:
        """Fit to all rows, labeled or not.

        Parameters
        ----------
        X : array, data frame, sparse matrix or tensor of shape (n, d)
            Finite numbers, or columns of the type category. With a graph, it may be None. If it is
            a frame, any other argument whose rows have names is matched with it by name.
        y : array of shape (n,), or array, data frame or sparse matrix of shape (n, tags)
            Strings or whole numbers, with -1, None or NaN in an unlabeled row. Tags are 0 or 1,
            and may be unknown in a whole row or in one cell.
        domains : array of shape (n,)
            For the method "bridge": 0 in the source's rows, and 1 in the target's.
        graph : matrix of shape (n, n), networkx graph, edge_index of shape (2, m), or Data
            Edges between the rows. Their direction is ignored.
        groups : array of shape (n,)
            Each row's patient, machine or the like. A group is held out whole. A row with None,
            NaN or "" there is a group of its own.
        hints : array or data frame of shape (n, sources)
            Cheap, partly wrong labels: a class of y in each cell, or -1, None or NaN for no
            opinion. With them, y needs no label.
        """
        return self._fit(X, y, domains, graph, groups, hints)

    def _fit(
        self,
        X: Any,
        y: Any,
        domains: Any = None,
        graph: Any = None,
        groups: Any = None,
        H: Any = None,
        **more: Any,
    ) -> Self:
        """`more` are fields of `Inputs` that only labeling gives."""
        experts = find_experts(self.method)
        checked_name("classifier", self.classifier, ["auto", "ls", "poisson"])
        check_degree(self.degree)
        if hasattr(domains, "nodes") or np.shape(domains)[1:] > (1,):
            raise InputError("The third argument of fit is domains. Pass a graph as graph=...")
        # If this fit fails or is interrupted, the last one's results must not pass for its own.
        for name in [name for name in vars(self) if name.endswith("_")]:
            delattr(self, name)
        names = row_names(X)
        y, groups = in_order(y, names, "y"), in_order(groups, names, "groups")
        domains, self._categories = in_order(domains, names, "domains"), categories_of(X)
        self._row_names = None if graph is None else row_names(X, y)
        tags = GivenTags.of(y, self.unlabeled) if has_tags(y) else None
        if tags and (
            H is not None or domains is not None or self.class_weight not in ("auto", None)
        ):
            raise InputError(
                "hints, domains and class_weight need one class a row, but y has tags."
            )
        if graph is not None and is_featureless(X):
            n = len(tags.Y if tags else as_column(y))
            X, layers, self.n_features_in_ = np.empty((n, 0)), 1, 0
        else:
            X, layers = side_by_side(X, self.method, needs(experts, "layers", has_layers(X)))
            X = checked_features(self, X, reset=True)
        adapts = needs(experts, "domains", domains is not None)
        if adapts and graph is not None:
            raise InputError("No method takes both domains and a graph. Leave one of them out.")
        domains = checked_domains(domains, adapts, X.shape[0])
        self._hinted, self._tags, rng = None, None, check_random_state(self.random_state)
        hints = None if H is None else GivenHints.of(in_order(H, names, "hints"), y, self.unlabeled)
        if tags:
            classes, codes = tags.classes(self.unlabeled)
        else:
            classes, codes = (hints.classes, hints.y) if hints else encode(y, self.unlabeled)
        check_sizes(X.shape[0], len(codes), len(tags.names if tags else classes))
        weights = class_weights(None if tags else self.class_weight, classes, codes)
        stacked = X.reshape(len(codes), layers, -1) if layers > 1 else None
        graph = graph_in_order(graph, self._row_names, len(codes))
        edges = None if graph is None else given_edges(graph, len(codes))
        inputs = Inputs(
            X,
            codes,
            graph=edges,
            layers=stacked,
            domains=domains,
            degree=self.degree,
            groups=checked_groups(groups, len(codes)),
            **more,
        )

        def fitter(inputs: Inputs, weights: Vector) -> Fit[Any]:
            stages = fit_committee if edges is None else fit_with_graph
            return stages(inputs, experts, weights, rng, self.classifier)

        with limit_threads(self.n_jobs), progress(self.verbose):
            if hints:
                fit, self._hinted = hints.beside(fitter, inputs, weights, rng)
            else:
                fit = fitter(inputs, weights)
            if tags:
                fit, self._tags = with_tags(fit, inputs, tags.Y, rng)
            STAGES.debug("done: %s", fit.held_out or "not cross-validated")

        self.label_distributions_ = found = fit.probabilities
        if tags:
            classes, known, self._tag_type = tags.names, tags.Y != UNLABELED, tags.dtype
            self.transduction_ = np.where(known, tags.Y, self._chosen(found)).astype(tags.dtype)
            found[known] = tags.Y[known]
        else:
            found[labeled := codes != UNLABELED] = 0
            found[labeled, codes[labeled]] = 1
            self.transduction_ = classes[found.argmax(axis=1)]
        self.graph_, self.embedding_, self.unreached_ = fit.graph, fit.embedding, fit.unreached
        self.held_out_, self.settings_ = fit.held_out, fit.settings
        self.edge_scores_ = fit.edge_scores
        self.n_iter_ = max(1, fit.settings["rounds"])
        self._predictor, self.classes_ = fit.predictor, classes
        if count := int(fit.unreached.sum()):
            warnings.warn(
                f"No label reaches {count:,} of the {len(codes):,} rows through the graph, so "
                "their classes are guesses. unreached_ marks them: label a few of them.",
                UnreachedWarning,
                stacklevel=3,
            )
        if is_graph_untested(fit.settings, fit.held_out):
            warnings.warn(
                "The graph was hardly used: it does not join rows with like features, and there "
                "are too few labels to test it. Label more rows, or leave X out to follow it.",
                UnusedGraphWarning,
                stacklevel=3,
            )
        return self

    def predict_proba(self, X: Any, *, graph: Any = None, hints: Any = None) -> Matrix:
        """Return the probabilities of any m rows, as m × classes, without a refit.

        Parameters
        ----------
        X : array of shape (m, d)
            With the columns of the fit. None, if the fit had no features.
        graph : matrix of shape (m, n)
            After a fit with a graph: the weights of these rows' links to the fitted ones. Without
            it, the features alone decide.
        hints : array or data frame of shape (m, sources)
            After a fit with hints: those of these rows.
        """
        check_is_fitted(self)
        if hints is not None and not self._hinted:
            raise InputError("This model was fitted without hints, so it cannot use any.")
        hints = in_order(hints, row_names(X), "hints")
        if graph is None:
            given = [self._checked(X)]
        elif not isinstance(self._predictor, NodePredictor):
            raise InputError("This model was fitted without a graph, so it cannot use links.")
        else:
            graph = links_in_order(graph, row_names(X), self._row_names)
            X = None if is_featureless(X) and not self.n_features_in_ else self._checked(X)
            n_new = None if X is None else X.shape[0]
            given = [X, links_to_fitted(graph, n_new, self._predictor.n_nodes)]
        with limit_threads(self.n_jobs):
            found = self._predictor.probabilities(*given)
            if self._tags:
                return self._tags(given[0], None if graph is None else given[1], found)
            return self._hinted(given[0], hints, found, self.classes_) if self._hinted else found

    def predict(self, X: Any, *, graph: Any = None, hints: Any = None) -> NDArray[Any]:
        """Return any rows' likeliest class, or their tags. See `predict_proba`."""
        return self._chosen(self.predict_proba(X, graph=graph, hints=hints))

    def _chosen(self, probabilities: Matrix) -> NDArray[Any]:
        if self._tags:
            return self._tags.choice(probabilities).astype(self._tag_type)
        return self.classes_[probabilities.argmax(axis=1)]

    def transform(self, X: Any) -> Matrix:
        """Return the learned representation of any m rows, as m × k in float32."""
        X = self._checked(X)
        with limit_threads(self.n_jobs):
            return self._predictor.transform(X)

    def score(
        self, X: Any, y: Any, sample_weight: Any = None, *, graph: Any = None, hints: Any = None
    ) -> float:
        """Return the accuracy on the labeled rows of X, or the micro-F1 of their known tags."""
        predicted, names = self.predict(X, graph=graph, hints=hints), row_names(X)
        y, sample_weight = in_order(y, names, "y"), in_order(sample_weight, names, "sample_weight")
        if self._tags and not has_tags(y):
            raise InputError("This model was fitted to tags, so y must be rows × tags.")
        tags = self._tags and GivenTags.of(y, self.unlabeled)
        values = tags.in_order_of(self.classes_) if tags else as_column(y)
        if graph is None and isinstance(self._predictor, NodePredictor):
            warnings.warn(
                "No graph was given, so this scores the features alone. A Pipeline's score drops "
                "its graph=...: compare the result of its predict(X, graph=...) with y instead.",
                UnusedGraphWarning,
                stacklevel=2,
            )
        check_consistent_length(predicted, values, sample_weight)
        labeled = (
            is_labeled(values) if tags else labeled_rows(values, self.unlabeled, self.classes_)
        )
        if not labeled.any():
            raise InputError(
                f"None of these {len(values):,} rows has a label to score against. To "
                "cross-validate, pass cv=jointgraph.LabeledKFold()."
            )
        weights = None if sample_weight is None else np.asarray(sample_weight)[labeled]
        if tags:
            return f1_scores(predicted[labeled] == 1, values[labeled], weights)["micro_f1"]
        if isinstance(values[labeled][0], str) != isinstance(self.classes_[0], str):
            raise InputError(
                f"y holds labels such as {values[labeled].tolist()[0]!r}, but the fitted classes "
                f"are like {self.classes_.tolist()[0]!r}. Use one type."
            )
        return float(np.average(predicted[labeled] == values[labeled], weights=weights))

    @property
    def components_(self) -> Matrix:
        check_is_fitted(self)
        projection = self._predictor.in_input_units(width(self.n_features_in_, self._categories))
        return projection.theta if projection else np.zeros((0, self.n_features_in_))

    @property
    def _n_features_out(self) -> int:
        return len(self.components_)

    def _checked(self, X: Any) -> Any:
        check_is_fitted(self)
        if not self.n_features_in_:
            raise InputError(
                "This model was fitted without features, so only links can place a row: call "
                "predict(None, graph=B), with B as new rows × fitted rows."
            )
        fitted = self.settings_.get("layers", 1)
        X, layers = side_by_side(X, self.method, fitted > 1)
        if layers != fitted:
            raise InputError(f"X has {layers} layers, but the model was fitted on {fitted}.")
        return checked_features(self, X, reset=False)

    def __sklearn_is_fitted__(self) -> bool:
        return hasattr(self, "classes_")

    def __sklearn_tags__(self) -> Any:
        tags = super().__sklearn_tags__()
        tags.input_tags.sparse = tags.classifier_tags.multi_label = True
        tags.transformer_tags.preserves_dtype = ["float32"]
        return tags
