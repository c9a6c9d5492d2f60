"""Range checks for settings, which often come straight from a config."""

import math
from numbers import Integral, Real
from typing import get_args

from jointgraph.errors import InputError


def check_count(name: str, value: object, least: int) -> None:
    if isinstance(value, bool) or not (isinstance(value, Integral) and int(value) >= least):
        raise InputError(f"{name} must be a whole number from {least}, not {value!r}.")


def check_not_negative(name: str, value: object) -> None:
    if not (isinstance(value, Real) and 0 <= float(value) < math.inf):
        raise InputError(f"{name} must be a number from 0, not {value!r}.")


def check_choice(name: str, value: object, literal: object) -> None:
    if value not in (choices := get_args(literal)):
        raise InputError(f"{name} must be one of {', '.join(map(repr, choices))}, not {value!r}.")
