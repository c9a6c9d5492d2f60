"""Joint learning whose rounds pay: the graph's predictions feed back into Θ and W."""

from collections.abc import Iterator
from itertools import islice

from jointgraph.arrays import Labels, Matrix
from jointgraph.checks import check_count
from jointgraph.joint.feedback import feedback_rounds
from jointgraph.joint.pseudo_labels import as_probabilities
from jointgraph.methods.candidate import Candidate
from jointgraph.methods.joint import effective_rank
from jointgraph.methods.joint_plus import first_round
from jointgraph.methods.memo import Memo


def joint_feedback(
    X: Matrix,
    y: Labels,
    memo: Memo,
    *,
    k: int,
    degree: float,
    rounds: int,
    fixed_graph: bool = False,
) -> Iterator[Candidate]:
    """Yield each round. `fixed_graph` is the control, in which Θ moves and W does not."""
    check_count("rounds", rounds, least=1)
    first = first_round(X, y, memo, k=k, degree=degree, smoothness=3, pooled=True)
    for current in islice(feedback_rounds(first, fixed_graph), rounds):
        yield Candidate(
            current.graph,
            current.embedding,
            as_probabilities(current.scores),
            {"effective_rank": effective_rank(current.embedding)},
            projection=current.projection,
        )
