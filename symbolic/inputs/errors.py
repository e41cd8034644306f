"""The two ways in which any layer refuses to answer."""


class InputError(ValueError):
    """An argument is wrong or past a limit. One line names it and the remedy (exit status 2)."""


class AccuracyError(ArithmeticError):
    """A computation could not reach its accuracy, or went non-finite (exit status 1)."""
