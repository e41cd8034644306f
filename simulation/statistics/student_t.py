"""How far a mean over few runs may stray by chance."""

lazy from scipy.special import stdtrit


def t_quantile(runs: int, false_alarm: float, *, tests: int = 1) -> float:
    """How many standard errors a mean of `runs` may stray to either side, by Student's t.

    The `false_alarm` rate is shared equally among the `tests` (Bonferroni).
    """
    return float(-stdtrit(runs - 1, false_alarm / (2 * tests)))
