"""The paper's method with a sentence encoder as the representation."""

from collections.abc import Iterator, Sequence

from jointgraph.arrays import Labels
from jointgraph.features.trainable import TrainableEncoder
from jointgraph.joint.encoder import EncoderProblem
from jointgraph.joint.pseudo_labels import as_probabilities
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.inputs import given_texts


def joint_encoder(
    texts: Sequence[str] | None,
    y: Labels,
    seed: int,
    *,
    model: str,
    alpha: float,
    degree: float,
    rounds: int,
    revision: str | None = None,
    prompt: str | None = None,
    device: str | None = None,
) -> Iterator[Candidate]:
    """Yield each round. The first trains on the labels, and later ones on the graph's edges too."""
    encoder = TrainableEncoder(model, revision, prompt, device)
    problem = EncoderProblem(encoder, given_texts(texts), y, degree, alpha, seed)
    for current in problem.alternate(problem.first_round(encoder.start), rounds):
        scores = as_probabilities(problem.scores(current))
        ignores = ("alpha",) if current.number == 1 else ()
        yield Candidate(current.graph, current.embedding, scores, ignores=ignores)
