"""The adaptive student, alone and in runs."""

import ast
import inspect
import pickle

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import simulation
from simulation import AdaptiveStudent, learn_adaptive
from simulation.adaptive import filtering, repeats, trials
from symbolic.inputs.errors import InputError
from symbolic.teachers import Teacher

NO_FIT = "no diluted teacher fits"


def lessons(weights, size, count, seed, flip=0, noise=0):
    """Inputs and labels. A tie is labelled by a fair coin."""
    rng = np.random.default_rng(seed)
    inputs = rng.choice([-1, 1], (count, size))
    fields = inputs[:, : len(weights)] @ weights / np.linalg.norm(weights)
    labels = np.sign(fields + (noise + 1e-9) * rng.standard_normal(count))
    return inputs, np.where(rng.random(count) < flip, -labels, labels)


def beliefs(student, inputs, labels, step=20):
    """What the student says as it goes through these examples."""
    for start in range(0, len(inputs), step):
        student.update(inputs[start : start + step], labels[start : start + step])
        yield student.belief


@pytest.mark.parametrize("size", [200, 500])
@pytest.mark.parametrize(
    ("teacher", "examples"), [(1, 120), (3, 150), (5, 210), (9, 320), (15, 520)]
)
def test_recovery_targets(teacher, examples, size):
    """False alarms: below 1e-4 in all, if under 0.3% of runs fail. The counting bound must fail."""
    bound = int(simulation.counting_bound(teacher, size))
    runs = learn_adaptive(teacher, size, [bound, examples], range(100), seed=314159)
    at_bound, at_target = runs.recovered.mean(axis=0)
    assert at_bound < 0.5
    assert at_target >= 0.95


@pytest.mark.parametrize(
    ("dilution", "examples"), [(1, 180), (3, 300), (5, 350), (9, 520), (15, 750)]
)
def test_recovery_targets_with_flipped_labels(dilution, examples):
    runs = learn_adaptive(Teacher(dilution, flip=0.05), 500, [examples], range(100), seed=161803)
    assert runs.recovered.mean() >= 0.95
    assert not runs.rejected.any()
    assert np.median(runs.inferred_flip) == pytest.approx(0.05, abs=0.012)


@pytest.mark.parametrize(
    ("teacher", "wrong_labels", "disagreement"),
    [
        (Teacher(3, flip=0.1), 0.1, 0),
        (Teacher(3, flip=0.05, noise=1), 0.2496, 0),  # 0.05 + 0.9 [¾ Φ(−1/√3) + ¼ Φ(−√3)]
        (Teacher(4, flip=0.05), 0.05, 3 / 16),  # half of the ties
    ],
    ids=str,
)
def test_runs_learn_with_noise_and_are_measured_without(teacher, wrong_labels, disagreement):
    runs = learn_adaptive(teacher, 50, [6000], range(10), seed=9, test_inputs=2000)
    assert (runs.dilution == teacher.dilution).all()
    assert not runs.error.any()
    assert runs.inferred_flip.mean() == pytest.approx(wrong_labels, abs=0.008)
    assert runs.disagreement.mean() == pytest.approx(disagreement, rel=0.06)


def test_runs_with_unequal_weights_are_rejected():
    runs = learn_adaptive(Teacher(weights=[2, 1, 1, 1]), 64, [1500], range(10), seed=10)
    assert runs.rejected.all()
    assert np.isnan(runs.inferred_flip).all()
    assert (runs.error < 0.15).all()


def test_a_large_teacher_among_many_inputs():
    runs = learn_adaptive(51, 5001, [2600, 4000], range(2), seed=1)
    assert runs.recovered.all()
    assert (runs.dilution[:, -1] == 51).all()


@given(size=st.integers(1, 60), share=st.floats(0, 1), seed=st.integers(0, 2**32))
def test_any_diluted_teacher_is_confirmed_and_no_other(size, share, seed):
    teacher = 1 + 2 * int(share * (size - 1) / 2)
    runs = learn_adaptive(teacher, size, np.arange(25, 5001, 25), range(1), seed)
    assert not runs.rejected.any()
    assert runs.recovered[~np.isnan(runs.dilution)].all()
    assert runs.dilution[0, -1] == teacher == np.count_nonzero(runs.weights)


def test_the_sphere_is_rejected_and_still_learned():
    runs = learn_adaptive("inf", 100, np.arange(100, 4001, 100), range(10), seed=2)
    assert runs.rejected[:, -1].all()
    assert np.isnan(runs.dilution).all()
    assert runs.error[:, -1].mean() < 0.8 * runs.error[:, 9].mean() < 0.2


@pytest.mark.parametrize("weights", [[2, 1, 1, 1], [5, 4, 3, 2, 1], [3, 3, 3, 1, 1, 1, 1]])
def test_unequal_weights_are_rejected(weights):
    said = list(beliefs(AdaptiveStudent(100), *lessons(weights, 100, 1500, seed=3), step=1))
    assert all(belief.dilution is None for belief in said)
    assert said[-1] == simulation.Belief(NO_FIT)


@pytest.mark.parametrize("weights", [[2, 1, 1, 1], [3, 3, 3, 1, 1, 1, 1], np.arange(1, 61)])
def test_noise_does_not_hide_unequal_weights_for_good(weights):
    student = AdaptiveStudent(100)
    student.update(*lessons(weights, 100, 6000, seed=3, flip=0.05))
    assert student.belief == simulation.Belief(NO_FIT)


def test_random_labels_are_rejected():
    for seed in range(10):
        said = beliefs(AdaptiveStudent(30), *lessons([1], 30, 12_000, seed, flip=0.5), step=200)
        assert {belief.status for belief in said} == {"learning", NO_FIT}


@pytest.mark.parametrize(
    ("dilution", "flip", "noise", "wrong_labels"),
    [
        (5, 0, 0, 0),
        (5, 0.01, 0, 0.01),
        (15, 0.05, 0, 0.05),
        (5, 0.15, 0, 0.15),
        (1, 0.3, 0, 0.3),
        (2, 0, 0, 0),
        (4, 0.05, 0, 0.05),
        (1, 0, 1, 0.1587),  # Φ(−1)
        (3, 0.05, 1, 0.2496),  # 0.05 + 0.9 [¾ Φ(−1/√3) + ¼ Φ(−√3)]
    ],
)
def test_noisy_and_even_teachers_are_confirmed_with_their_noise(
    dilution, flip, noise, wrong_labels
):
    for seed in range(5):
        student, teacher = AdaptiveStudent(100), [1] * dilution
        said = list(beliefs(student, *lessons(teacher, 100, 6000, seed, flip, noise), step=100))
        assert {belief.dilution for belief in said} == {None, dilution}
        assert NO_FIT not in {belief.status for belief in said}
        assert np.sign(student.weights).tolist() == teacher + [0] * (100 - dilution)
        assert said[-1].flip == pytest.approx(wrong_labels, abs=4.5 * np.sqrt(wrong_labels / 3000))


def test_a_confirmation_survives_a_flip_but_not_a_pattern():
    student, (inputs, labels) = AdaptiveStudent(50), lessons([1, -1, 1], 50, 400, seed=4)
    student.update(inputs, labels)
    assert student.belief == simulation.Belief("confirmed", 3, 3.0, 0.0)
    assert (student.predict(inputs) == labels).all()
    student.update(*lessons([1, -1, 1], 50, 1, seed=5, flip=1))
    assert student.belief.dilution == 3
    assert 0 < student.belief.flip < 0.01
    student.update(*lessons([1, -1, 1, 1, 1], 50, 400, seed=6))
    assert student.belief.dilution != 3


def test_batches_are_streams_and_only_fingerprints_are_stored():
    inputs, labels = lessons([3, 2, 2], 40, 300, seed=5)
    one_by_one, at_once = AdaptiveStudent(40), AdaptiveStudent(40)
    blank = len(pickle.dumps(at_once))
    for example in zip(inputs.tolist(), labels.tolist(), strict=True):
        one_by_one.update(*example)
    at_once.update(np.asfortranarray(inputs, dtype=float), labels)
    assert pickle.dumps(one_by_one) == pickle.dumps(at_once)
    assert len(pickle.dumps(at_once)) <= blank + 32 * 300
    assert at_once.examples == 300


REPETITIONS = {
    "epochs": lambda rng, count: np.tile(np.arange(count), 60),
    "shuffled epochs": lambda rng, count: np.ravel([rng.permutation(count) for _ in range(60)]),
    "with replacement": lambda rng, count: rng.integers(count, size=60 * count),
    "each many times in a row": lambda rng, count: np.repeat(np.arange(count), 150),
}


@pytest.mark.parametrize("order", REPETITIONS.values(), ids=REPETITIONS)
def test_repeats_and_negations_teach_nothing(order):
    rng, (inputs, labels) = np.random.default_rng(0), lessons([1] * 5, 100, 20, seed=6)
    rows = order(rng, 20)
    signs = rng.choice([-1, 1], len(rows))
    repeated, once = AdaptiveStudent(100), AdaptiveStudent(100)
    for batch in np.array_split(np.arange(len(rows)), 7):
        repeated.update(
            inputs[rows[batch]] * signs[batch, None], labels[rows[batch]] * signs[batch]
        )
    firsts = list(dict.fromkeys(rows))
    once.update(inputs[firsts], labels[firsts])
    assert (repeated.weights == once.weights).all()
    assert repeated.belief == once.belief
    assert once.belief.status == "learning"
    assert (repeated.examples, repeated.repeats) == (len(rows), len(rows) - 20)


@pytest.mark.parametrize("order", REPETITIONS.values(), ids=REPETITIONS)
@pytest.mark.parametrize(("size", "count"), [(3, 4), (4, 12), (5, 8), (5, 60), (8, 15), (30, 12)])
def test_a_small_data_set_confirms_no_wrong_teacher(size, count, order):
    for seed in range(40):
        student, (inputs, labels) = AdaptiveStudent(size), lessons([1, 1, 1], size, count, seed)
        for rows in np.array_split(order(np.random.default_rng(seed), count), 6):
            student.update(inputs[rows], labels[rows])
            if student.belief.status == "confirmed":
                assert np.sign(student.weights).tolist() == [1, 1, 1] + [0] * (size - 3)


@given(size=st.integers(1, 9), cuts=st.lists(st.integers(0, 600)), seed=st.integers(0, 2**32))
def test_each_input_counts_once_in_a_round(size, cuts, seed):
    rows = np.random.default_rng(seed).choice(np.int8([-1, 1]), (600, size))
    met, expected = set(), []
    for row in map(tuple, rows * rows[:, :1]):
        expected.append(row not in met)
        met = set() if len(met | {row}) == 2 ** (size - 1) else met | {row}
    seen = repeats.SeenInputs(size)
    assert [*seen.admit(batch) for batch in np.split(rows, sorted(cuts))] == expected


def test_the_memory_of_inputs_is_bounded(monkeypatch):
    monkeypatch.setattr(repeats, "MAX_REMEMBERED", 64)
    seen = repeats.SeenInputs(80)
    blank = len(pickle.dumps(seen))
    assert seen.admit(np.random.default_rng(0).choice(np.int8([-1, 1]), (5000, 80))).all()
    assert len(pickle.dumps(seen)) <= blank + 16 * 64


def test_the_student_has_no_way_to_a_teacher():
    assert list(inspect.signature(AdaptiveStudent).parameters) == ["size"]
    assert list(inspect.signature(AdaptiveStudent.update).parameters) == ["self", "inputs", "label"]
    for module in (inspect.getmodule(AdaptiveStudent), filtering, repeats, trials):
        tree = ast.parse(inspect.getsource(module))
        imported = {node.module for node in ast.walk(tree) if isinstance(node, ast.ImportFrom)}
        assert "simulation.adaptive.runs" not in imported


@pytest.mark.parametrize(
    ("inputs", "label", "words"),
    [
        ([1, 0, 1], 1, "inputs must hold only"),
        ([1, np.nan, 1], 1, "inputs must hold only"),
        ([True, True, True], 1, "inputs must hold only"),
        ([1, 1], 1, "vector of 3"),
        ([[1, 1, 1], [1]], [1, 1], "unequal length"),
        ([1, 1, 1], 0, "label must hold only"),
        ([[1, 1, 1]], [1, 1], "one entry per input"),
    ],
)
def test_bad_examples_change_nothing(inputs, label, words):
    student = AdaptiveStudent(3)
    with pytest.raises(InputError, match=words):
        student.update(inputs, label)
    assert student.examples == 0
    assert not student.weights.any()


def test_a_run_depends_only_on_its_own_index():
    done = []
    many = learn_adaptive(
        9, 300, [7, 90, 150], range(5), 6, threads=2, test_inputs=50, progress=done.append
    )
    one = learn_adaptive(9, 300, [150], range(3, 4), 6, threads=1, test_inputs=50)
    assert (many.weights[3] == one.weights[0]).all()
    assert many.disagreement[3, -1] == one.disagreement[0, 0]
    assert sum(done) == 5 * 150


def test_supports_and_signs_are_random():
    weights = learn_adaptive(3, 12, [300], range(100), seed=7).weights
    assert (weights > 0).any(axis=0).all()
    assert (weights < 0).any(axis=0).all()


def test_progress_can_stop_the_work():
    def stop(_):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        learn_adaptive("inf", 100, [10**12], range(2), seed=0, progress=stop)


def test_simulate_reports_the_share_recovered():
    results = simulation.simulate(3, "adaptive", 51, 400, 10, seed=8)
    assert results.recovered_mean.values[[0, -1]].tolist() == [0, 1]
    assert results.disagreement_mean.values[0] > 0.3
    assert results.error_mean.values[-1] == results.disagreement_mean.values[-1] == 0


def test_simulate_reports_the_inferred_flip_rate():
    results = simulation.simulate(Teacher(3, flip=0.1), "adaptive", 51, 2000, 9, seed=8)
    assert (results.inferred_flip_median == results.inferred_flip.median("run")).all()
    assert results.inferred_flip_median.values[-1] == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize("size", [3, 5, 7])
def test_a_mean_along_the_teacher_counts_as_recovered(size):
    """With m_B = N, one example can point the posterior mean exactly along B."""
    runs = learn_adaptive(size, size, [1], range(400), seed=0)
    along = runs.error < 1e-12
    assert along.any()
    assert (runs.recovered == along).all()
