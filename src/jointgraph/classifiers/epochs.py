"""The training loop of a network."""

from collections.abc import Callable
from typing import Any, NamedTuple


class Epoch(NamedTuple):
    training_loss: float
    error: float
    loss: float
    """Like `error`, on the validation labels."""


Rule = Callable[[list[Epoch]], tuple[bool, bool]]
"""Says of the epochs so far whether to keep the last one, and whether to stop."""


def train(epoch: Callable[[], tuple[Epoch, Any]], rule: Rule, epochs: int) -> Any:
    """Run `epoch` until the rule stops it. Return what it gave with the last one that was kept."""
    history, kept = [], None
    for _ in range(epochs):
        scores, state = epoch()
        history.append(scores)
        keeps, stops = rule(history)
        kept = state if keeps or kept is None else kept
        if stops:
            break
    return kept
