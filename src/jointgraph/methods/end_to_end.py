"""End-to-end training as a method of the catalog."""

from collections.abc import Iterator
from itertools import islice

from jointgraph.arrays import Labels, Matrix
from jointgraph.checks import check_count
from jointgraph.classifiers.adjacency import normalised
from jointgraph.classifiers.inputs import one_hot
from jointgraph.classifiers.spreading import spread
from jointgraph.joint.projection import Projection
from jointgraph.joint.representations import Linear
from jointgraph.methods.candidate import Candidate


def end_to_end(
    X: Matrix,
    y: Labels,
    seed: int,
    *,
    k: int,
    degree: float,
    step_size: float,
    steps: int,
    rounds: int,
    device: str,
) -> Iterator[Candidate]:
    """Start from the principal directions, and yield the model after every `steps` steps."""
    from jointgraph.joint.end_to_end import train_end_to_end  # torch is slow to import

    check_count("steps", steps, least=1)
    check_count("rounds", rounds, least=1)
    linear = Linear(X)
    start = linear.principal_directions(k)
    training = train_end_to_end(
        X, y, start, degree=degree, step_size=step_size, seed=seed, device=device
    )
    for step in islice(training, steps, steps * rounds + 1, steps):
        scores = spread(normalised(step.graph), one_hot(y), [step.trade_off])[0].probabilities
        trace = {"loss": step.loss, "trade_off": step.trade_off}
        projection = Projection.about(linear.mean, step.theta)
        # Each step solves for a graph, and so counts as a round of joint learning.
        notes = {"rounds": step.number, "classifier": "ls", "trade_off": step.trade_off}
        yield Candidate(step.graph, step.embedding, scores, trace, (), projection, notes)
