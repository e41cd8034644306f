"""Whatever is typed ends in an answer or a one-line refusal, within caps on memory and time."""

import json
from fractions import Fraction

import psutil
import pytest
from hypothesis import given
from hypothesis import strategies as st

from symbolic import InputError
from symbolic.inputs.arguments import exact
from symbolic.inputs.lists import MAX_ROWS
from verification.cli.lists import members, spelled

resource = pytest.importorskip("resource")

SPARE_MEMORY = 3 * 2**30
SPARE_CPU_SECONDS = 120


@pytest.fixture(autouse=True, scope="module")
def _restore_the_limits():
    before = {kind: resource.getrlimit(kind) for kind in (resource.RLIMIT_AS, resource.RLIMIT_CPU)}
    yield
    for kind, limits in before.items():
        resource.setrlimit(kind, limits)


def cap_the_next_input():
    """Past the caps, allocation fails or the process is killed: either fails the test."""
    process = psutil.Process()
    for kind, limit in [
        (resource.RLIMIT_AS, process.memory_info().vms + SPARE_MEMORY),
        (resource.RLIMIT_CPU, int(sum(process.cpu_times()[:2])) + SPARE_CPU_SECONDS),
    ]:
        resource.setrlimit(kind, (limit, resource.getrlimit(kind)[1]))


awkward = st.sampled_from(
    [
        *["", " ", "0", "-0", "-1", "−2", "2", "1.5", "nan", "inf", "-inf", "∞", "Hebb", "0,99"],
        *["1e999999999", "1e-999999999", "1e9999", "1e-9999", "1e400", "1e-400", "9" * 5000],
        *["1..1e9", "1..", "..", "3..1", "0..1:0", "0..1:1e-9", "1/0", "1,,3", "=1+1", "<b>", "\0"],
    ]
)
noise = st.text(max_size=8).filter(lambda text: not any(map(str.isdecimal, text)))
dilutions = st.sampled_from(["1", "3", "9", "25", "1..5", "1, 3", "1e0", "inf"])
shares = st.sampled_from(["0", "1", "0.5", "99/100", "1e-30", "0." + "9" * 30, "0..1:0.5"])
reals = st.floats(-50, 50).map(repr) | shares
counts = st.sampled_from(["1", "3", "51", "1e2", "1_0"])
teachers = dilutions | st.sampled_from(["2", "4", "3 flip=0.1", "2 Noise = 0.5", "weights=2,1,1"])
students = dilutions | st.sampled_from(["hebb", "perceptron", "adatron", "matched", "3 flip=0.1"])
priors = dilutions | st.just("matched")
flips = st.sampled_from(["0", "1e-12", "0.05", "1/4", "0.24999999", "0.499999", "0..0.4:0.2"])
noises = st.sampled_from(["0", "1e-12", "0.01", "0.3", "999"])
weights = st.sampled_from(["2,1,1,1", "1 -1 0", "[0.5, 1.5]", "1,1,1e-20", "1e300,1", "3"])
starts = st.sampled_from(["0", "1e-170", "0.9", "0.999999999999"])

POINT = {"m": dilutions, "overlap": shares, "phi": reals, "digits": counts}
NOISY = {"teacher": dilutions | st.just("2"), "flip": flips, "noise": noises}
RUNS = dict.fromkeys(["size", "examples", "runs", "seed", "threads", "test-inputs"], counts)
COMMANDS = {
    "ref coefficient": {"m": dilutions, "n": st.just("0")},
    "ref sensitivity": {"m": dilutions, "p": shares, "digits": counts},
    "ref sensitivity --flips 1": {"m": dilutions, "size": counts},
    "ref density": POINT,
    "ref amplitude": POINT,
    "ref upsilon": POINT,
    "ref upsilon --certify": POINT,
    "ref disagreement": {"teacher": dilutions, "overlap": shares},
    "ref integral": {"teacher": dilutions, "m1": dilutions, "m2": dilutions, "overlap": shares},
    "ref drift": {"teacher": teachers, "student": students, "overlap": shares},
    "ref drift --digits 8": NOISY | {"student": students, "overlap": shares},
    "ref fixed-point": {"teacher": teachers, "student": students, "digits": counts},
    "ref roots --digits 8": NOISY | {"student": students},
    "ref roots --digits 8 --certify": {"teacher": teachers, "student": priors},
    "ref estimates": {"teacher": dilutions, "student": dilutions, "digits": counts},
    "ref collapsed-state --digits 8": NOISY | {"student": priors},
    "curve": {"teacher": teachers, "student": students, "alpha": counts | shares},
    "curve --alpha 0,1,1e9": NOISY | {"student": priors, "start": starts},
    "curve --alpha 0,1": {"weights": weights, "flip": flips, "student": priors, "start": starts},
    "simulate": {"teacher": teachers, "student": students | st.just("adaptive")}
    | RUNS
    | {"target": shares},
    "simulate --size 31 --examples 60 --runs 3": NOISY
    | {"student": students | st.just("adaptive"), "start": starts}
    | {"background": st.sampled_from(["binary", "Gaussian"])},
    "simulate --size 9 --examples 60 --runs 3": {"weights": weights, "student": students},
}


@st.composite
def typed_options(draw, command):
    """Sensible values, with one of them spoilt more often than not."""
    values = draw(st.fixed_dictionaries(COMMANDS[command]))
    if spoilt := draw(st.sampled_from([*values, None, None])):
        values[spoilt] = draw(awkward | noise)
    return [f"--{name}={value}" for name, value in values.items()]


@pytest.mark.parametrize("command", COMMANDS)
@given(data=st.data())
def test_a_command_answers_or_refuses(twoteachers, command, data):
    options = data.draw(typed_options(command))
    cap_the_next_input()
    reply = twoteachers(command + " --format json", *options)
    if reply.status == 0:
        assert reply.rows or command.startswith("ref roots")
        assert "nan" not in json.dumps(reply.rows).lower()
    else:
        (line,) = [note for note in reply.err.splitlines() if "% after" not in note]
        assert reply.status in (1, 2)
        assert (reply.out, line.startswith("twoteachers: ")) == ("", True)


@pytest.mark.parametrize("command", ["curve --alpha 1", "simulate --size 9 --examples 9 --seed 0"])
def test_the_label_of_a_weighted_teacher_is_not_taken_for_a_list(twoteachers, command):
    by_label, by_options = (
        twoteachers(f"{command} --student hebb --format json", *teacher).rows
        for teacher in (["--teacher=weights=2,1,1 flip=0.1"], ["--weights=2,1,1", "--flip=0.1"])
    )
    assert [row["error"] for row in by_label] == [row["error"] for row in by_options]


@pytest.mark.parametrize("options", [["3 flip=0.1 flip=0.2"], ["3 flip=0.1", "--flip=0.2"]])
def test_a_second_value_for_the_flips_is_refused(twoteachers, options):
    assert "teacher" in twoteachers("curve --student 3 --alpha 1 --teacher", *options).refusal


@pytest.mark.parametrize("command", ["verify", "explain"])
@given(id=noise.filter(lambda text: text.replace(",", "").strip()))
def test_unknown_ids_are_refused(twoteachers, command, id):
    cap_the_next_input()
    assert " is unknown; " in twoteachers(command, "--", f"{id}?").refusal


@pytest.mark.parametrize("command", ["verify", "explain"])
@pytest.mark.parametrize("seed", ["", "-1", "1.5", "nan", "1e9999", "<b>"])
def test_a_bad_seed_is_refused(twoteachers, command, seed):
    assert "seed" in twoteachers(f"{command} eq-33", f"--seed={seed}").refusal


@given(st.text("0123456789.,:e-/ ") | awkward | st.text(), st.booleans())
def test_any_list_is_read_or_refused(text, odd):
    cap_the_next_input()
    try:
        outcome = 0 < len(members("phi", text, odd=odd)) <= MAX_ROWS
    except InputError as refusal:
        outcome = str(refusal).startswith("phi ") and len(str(refusal).splitlines()) == 1
    assert outcome


@given(st.lists(st.fractions(), min_size=1))
def test_a_list_keeps_its_members(numbers):
    text = ", ".join(map(spelled, numbers))
    assert [exact("phi", member) for member in members("phi", text)] == numbers


@given(st.integers(-99, 99), st.integers(1, 99))
def test_a_range_holds_both_ends_and_for_a_dilution_its_odd_members(first, length):
    span, text = range(first, first + length + 1), f"{first}..{first + length}"
    assert members("n", text) == [str(n) for n in span]
    assert members("m", text, odd=True) == [str(m) for m in span if m % 2]
    thirds = [exact("p", member) for member in members("p", text + ":1/3")]
    assert thirds == [first + Fraction(step, 3) for step in range(3 * length + 1)]
