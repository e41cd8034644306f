"""The integrals (20) and the drift (8), to any number of digits."""

import mpmath

from numeric.dynamics import engine_for
from numeric.lattice.product import Product
from numeric.lattice.to_digits import average
from numeric.limits import MAX_STUDENT
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real, significant_digits, unit_interval
from symbolic.outputs.rows import over_lists
from symbolic.teachers import TeacherLike, read_prior, read_teacher, read_unweighted


@over_lists
def integral(
    teacher: TeacherLike, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30
) -> mpmath.mpf:
    """∫ P(φ | teacher) Υ(φ | R, m1) Υ(φ | R, m2) dφ, eq. (20). Any of the three may be 'inf'.

    >>> mpmath.nstr(integral(1, 3, 3, "0.9"), 30)
    '0.0328346720215107883609868912426'
    """
    product = read_product(teacher, m1, m2)
    return average(product, unit_interval("overlap", overlap), significant_digits(digits))


@over_lists
def drift(
    teacher: TeacherLike, student: StudentLike, overlap: Real, *, digits: Real = 30
) -> mpmath.mpf:
    """dR²/dα = 2⟨Υ_student Υ_teacher⟩ − ⟨Υ_student²⟩, eq. (8). The teacher may be 'inf'.

    Hebb's drift depends on Q as well. For 'hebb' this is the drift along the learning curve that
    starts from J = 0, which is ⟨|b|⟩² (1 − R²)².

    >>> mpmath.nstr(drift(1, 3, "0.9"), 20)
    '0.064111799163224942911'
    >>> mpmath.nstr(drift(3, "hebb", 0), 5)
    '0.75'
    """
    engine = engine_for(read_teacher(teacher, MAX_STUDENT), read_student(student, MAX_STUDENT))
    return engine.drift(unit_interval("overlap", overlap), significant_digits(digits))


def read_product(teacher: TeacherLike, m1: Real, m2: Real) -> Product:
    return Product(
        read_unweighted(teacher, MAX_STUDENT),
        read_prior("m1", m1, MAX_STUDENT),
        read_prior("m2", m2, MAX_STUDENT),
    )
