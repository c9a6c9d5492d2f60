"""Errors and warnings whose message is written for the user."""

from collections.abc import Iterable
from difflib import get_close_matches


class InputError(ValueError):
    """The data or a setting cannot be used. The message names the cause and the way out."""


class LimitError(InputError):
    """The input is past a stated limit on size."""


class NotConvergedError(RuntimeError):
    """A solver stopped before it reached its tolerance."""


class UnreachedWarning(UserWarning):
    """Some rows have no path to a label, so their classes are guesses."""


class UnusedGraphWarning(UserWarning):
    """A given graph had no part in a result, though it may be a good one."""


def did_you_mean(typed: str, choices: Iterable[str]) -> str:
    """Return " Did you mean 'x'?" for the choice closest to `typed`, or "" if none is close."""
    by_lower_case = {choice.lower(): choice for choice in choices}
    close = get_close_matches(typed.lower(), by_lower_case, n=1)
    return f" Did you mean {by_lower_case[close[0]]!r}?" if close else ""
