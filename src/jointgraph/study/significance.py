"""McNemar's test: do two classifiers err equally often on the same points?"""

LEVEL = 0.05


def mcnemar(wins: int, losses: int) -> float:
    """Return the exact two-sided p-value, from the points that only one of the two gets right.

    Whole numbers keep it exact, and spare each scoring job the import of `scipy.stats`.
    """
    n = wins + losses
    term = tail = 1
    for i in range(min(wins, losses)):
        term = term * (n - i) // (i + 1)
        tail += term
    return min(1.0, 2 * tail / 2**n)
