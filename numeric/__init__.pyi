from .rules import ADATRON as ADATRON
from .rules import PERCEPTRON as PERCEPTRON
from .rules import PHI as PHI
from .rules import Q as Q
from .rules import R as R
from .rules import Rule as Rule
from .rules import V as V
