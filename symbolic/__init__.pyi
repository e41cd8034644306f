from .errors import AccuracyError as AccuracyError
from .errors import InputError as InputError
