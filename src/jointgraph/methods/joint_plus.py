"""joint-plus as a method of the catalog."""

from collections.abc import Iterator
from itertools import islice

from jointgraph.arrays import Labels, Matrix
from jointgraph.classifiers.inputs import one_hot
from jointgraph.joint.plus import JointPlus
from jointgraph.joint.projection import Projection
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import effective_rank


def joint_plus(
    X: Matrix, y: Labels, *, k: int, degree: float, rounds: int, smoothness: float | None = None
) -> Iterator[Candidate]:
    """Yield each round. The rounds share one graph and embedding, and differ in their scores."""
    plus = JointPlus(X, k=k, degree=degree, smoothness=smoothness)
    fit = plus.fit(one_hot(y))
    projection = Projection.about(plus.mean, fit.theta, plus.unit_length)
    trace = {"effective_rank": effective_rank(fit.embedding)}
    for probabilities in islice(fit.rounds, rounds):
        yield Candidate(fit.graph, fit.embedding, probabilities, trace, projection=projection)
