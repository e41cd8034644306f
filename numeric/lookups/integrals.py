"""The integrals (20) and the drift (8), to any number of digits."""

from fractions import Fraction

import mpmath

import symbolic
from numeric.lattice.averages import Product, planned
from numeric.lattice.perfect_overlap import sawtooth_average
from numeric.limits import MAX_STUDENT, Dilution, read_dilution
from numeric.precision import Number, as_mpf, bits_for, to_digits, wide_arithmetic
from numeric.students import StudentLike, read_student
from symbolic.inputs.arguments import Real, significant_digits, unit_interval
lazy from numeric.general.engine import rule_drift


def integral(teacher: Real, m1: Real, m2: Real, overlap: Real, *, digits: Real = 30) -> mpmath.mpf:
    """∫ P(φ | teacher) Υ(φ | R, m1) Υ(φ | R, m2) dφ, eq. (20). Any of the three may be 'inf'.

    >>> mpmath.nstr(integral(1, 3, 3, "0.9"), 30)
    '0.0328346720215107883609868912426'
    """
    product = read_product(teacher, m1, m2)
    return average(product, unit_interval("overlap", overlap), significant_digits(digits))


def drift(teacher: Real, student: StudentLike, overlap: Real, *, digits: Real = 30) -> mpmath.mpf:
    """dR²/dα = 2⟨Υ_student Υ_teacher⟩ − ⟨Υ_student²⟩, eq. (8). The teacher may be 'inf'.

    Hebb's drift depends on Q as well. For 'hebb' this is the drift along the learning curve that
    starts from J = 0, which is ⟨|b|⟩² (1 − R²)².

    >>> mpmath.nstr(drift(1, 3, "0.9"), 20)
    '0.064111799163224942911'
    >>> mpmath.nstr(drift(3, "hebb", 0), 5)
    '0.75'
    """
    teacher = read_dilution("teacher", teacher, MAX_STUDENT)
    student = read_student(student, MAX_STUDENT)
    overlap, digits = unit_interval("overlap", overlap), significant_digits(digits)
    if student == "hebb":
        return hebb_drift(teacher, 1 - overlap**2, digits)
    if isinstance(student, int | str):
        return average(Product(teacher, student), overlap, digits)
    return rule_drift(teacher, student, overlap, digits=digits)


def read_product(teacher: Real, m1: Real, m2: Real) -> Product:
    return Product(
        read_dilution("teacher", teacher, MAX_STUDENT),
        read_dilution("m1", m1, MAX_STUDENT),
        read_dilution("m2", m2, MAX_STUDENT),
    )


def hebb_drift(teacher: Dilution, variance: Fraction, digits: int) -> mpmath.mpf:
    """⟨|b|⟩² v², where ⟨|b|⟩² is a_0 of (32), or 2/π for the sphere."""
    bits = bits_for(digits)
    with wide_arithmetic(bits + 8) as ar:
        rate = 2 / ar.pi if teacher == "inf" else ar.number(symbolic.coefficient(teacher, 0))
        return as_mpf(rate * ar.number(variance**2), bits)


def vanishes_at_one(product: Product) -> bool:
    """Whether, at R = 1, a student's Υ is 0 on every stability that the teacher produces."""
    teacher = product.teacher
    return any(
        m == "inf" or (teacher != "inf" and symbolic.is_resonant(teacher, m))
        for m in product.students
    )


def average(product: Product, overlap: Fraction, digits: int) -> mpmath.mpf:
    """The average of `product` over the teacher's stabilities."""
    if overlap == 1 and vanishes_at_one(product):
        return mpmath.mpf(0)

    def evaluate(bits: int) -> tuple[Number, Number]:
        # The average is within O(√v) of its limit, so below the floor R is 1 to all the bits.
        variance, floor_bits = 1 - overlap**2, 2 * bits + 64
        if not product.spherical_factors and variance < (floor := Fraction(1, 1 << floor_bits)):
            if product.teacher == "inf":
                return sawtooth_average(product, bits)
            if vanishes_at_one(product):  # in proportion to v, whose smallness need cost no bits
                with planned(product, floor, bits + floor_bits) as plan:
                    number = plan.ar.number
                    return plan.value() * number(variance / floor), plan.scale * number(variance)
            variance = floor
        with planned(product, variance, bits) as plan:
            return plan.value(), plan.scale

    return to_digits(digits, evaluate, spare_bits=16)
