"""The empirical surface, against R and against a count of every triple."""

from itertools import combinations_with_replacement, permutations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rocbook as rb
from tests.support import further_values

ORDER = [0, 1, 2]
SEEDS = pytest.mark.parametrize("seed", range(12))


def staged(dataset, marker):
    data, direction = rb.datasets.load(dataset), "lower" if dataset == "alzheimer" else "higher"
    return rb.surface(
        data["stage"], data[marker], order=ORDER, direction=direction, nan_policy="omit"
    )


def tied_study(seed):
    rng = np.random.default_rng(seed)
    labels = rng.permutation(np.repeat(ORDER, rng.integers(2, 12, 3)))
    return labels, rng.integers(0, 3 + seed, len(labels)) + labels * (seed % 3)


def marks(labels, scores):
    """Each triple's share of right orders, over the six ways to break its ties."""
    a, b, c = np.ix_(*(scores[labels == k] for k in ORDER))
    nudges = permutations([0, 0.1, 0.2])
    return np.mean([(a + i < b + j) & (b + j < c + k) for i, j, k in nudges], axis=0)


def placements(labels, scores):
    return [marks(labels, scores).mean(axis=others) for others in ((1, 2), (0, 2), (0, 1))]


@pytest.mark.parametrize(
    "name",
    [
        "alzheimer-global_factor",
        "alzheimer-logical_memory",
        "alzheimer-digit_span_forward",
        "ovarian-ca125",
    ],
)
def test_the_volume_and_its_error_agree_with_r(name):
    surface, r = staged(*name.split("-")), further_values(f"{name}-empirical")
    assert [surface.volume, surface.standard_error] == pytest.approx([r["vus"], r["se"]], abs=1e-9)
    plain = surface.confidence_interval(method="delong")
    assert list(plain) == pytest.approx(r["wald_interval"], abs=1e-9)
    # The default has Student's quantile where R has the normal one.
    ours, theirs = special.logit([list(surface.confidence_interval()), r["logit_interval"]])
    assert ours.mean() == pytest.approx(theirs.mean())
    data = rb.datasets.load(name.split("-")[0])
    scores = data[name.split("-")[1]].to_numpy() * (-1 if surface.direction == "lower" else 1)
    stage = data["stage"].where(~np.isnan(scores)).to_numpy()
    each = placements(stage, stats.rankdata(scores, "dense", nan_policy="omit"))
    terms = [(own - own.mean()) ** 2 / (len(own) * (len(own) - 1)) for own in each]
    by_welch = sum(own.sum() ** 2 / (len(own) - 1) for own in terms)
    by_pan_and_wall = sum(len(own) * own.var(ddof=1) for own in terms) / 2
    freedom = r["se"] ** 4 / max(by_welch, by_pan_and_wall)
    ratio = stats.t.ppf(0.975, freedom) / stats.norm.ppf(0.975)
    assert np.ptp(ours) / np.ptp(theirs) == pytest.approx(ratio)


def test_weights_give_the_volume_that_r_corrects_for_verification():
    data, r = rb.datasets.load("ovarian").query("verified == 1"), "ovarian-verification"
    design = np.column_stack([np.ones(len(data)), data[["ca125", "ca153", "age"]]])
    weights = 1 / special.expit(design @ further_values(r)["logistic_coefficients"])
    surface = rb.surface(data["stage"], data["ca125"], order=ORDER, sample_weight=weights)
    assert surface.volume == pytest.approx(further_values(r)["ipw_vus"], abs=1e-7)
    assert "whole numbers" in surface.summary().loc["no interval", "value"]


@SEEDS
def test_the_volume_and_its_error_count_every_triple(seed):
    labels, scores = tied_study(seed)
    variance = sum(own.var(ddof=1) / len(own) for own in placements(labels, scores))
    for signed, direction in ((scores, "higher"), (-scores, "lower")):
        surface = rb.surface(labels, signed, order=ORDER, direction=direction)
        assert surface.volume == pytest.approx(marks(labels, scores).mean())
        assert surface.standard_error**2 == pytest.approx(variance)
    volumes = [rb.surface(labels, scores, order=order).volume for order in permutations(ORDER)]
    assert sum(volumes) == pytest.approx(1)


@SEEDS
def test_the_volume_is_the_mean_height(seed):
    surface, grid = rb.surface(*tied_study(seed), order=ORDER), (np.arange(1000) + 0.5) / 1000
    assert surface.height(grid[:, None], grid).mean() == pytest.approx(surface.volume, abs=1e-3)


@SEEDS
def test_youden_finds_the_best_ordered_pair(seed):
    labels, scores = tied_study(seed)

    def rates(first, second):
        calls = 1 * (scores >= first) + (scores >= second)
        return [np.mean(calls[labels == k] == k) for k in ORDER]

    pairs = list(combinations_with_replacement([*np.unique(scores), np.inf], 2))
    best = max(pairs, key=lambda pair: round(sum(rates(*pair)), 9))  # the first of equal pairs
    for sign, direction in ((1, "higher"), (-1, "lower")):
        found = rb.surface(labels, sign * scores, order=ORDER, direction=direction).youden()
        assert tuple(sign * found.thresholds) == best
        assert found.rates == pytest.approx(rates(*best))
        assert found.index == pytest.approx(sum(rates(*best)) - 1)


@SEEDS
def test_a_weight_counts_subjects(seed):
    labels, scores = tied_study(seed)
    counts = np.random.default_rng(seed).integers(1, 4, len(labels))
    weighted = rb.surface(labels, scores, order=ORDER, sample_weight=counts)
    repeated = rb.surface(labels.repeat(counts), scores.repeat(counts), order=ORDER)
    assert list(weighted.confidence_interval()) == pytest.approx([*repeated.confidence_interval()])
    assert weighted.youden().rates == pytest.approx(repeated.youden().rates)


def test_copies_within_a_cluster_add_no_information():
    labels, scores = tied_study(7)
    ids = np.arange(len(labels)).repeat(3)
    copied = rb.surface(labels[ids], scores[ids], order=ORDER, cluster=ids)
    plain = rb.surface(labels, scores, order=ORDER)
    assert copied.standard_error == pytest.approx(plain.standard_error)
    assert "Obuchowski" in copied.confidence_interval().reference


def test_separated_classes_have_wilsons_interval_for_the_smallest():
    labels = np.repeat(ORDER, [30, 10, 20])
    interval = rb.surface(labels, labels, order=ORDER).confidence_interval()
    assert list(interval) == pytest.approx([10 / (10 + special.ndtri(0.975) ** 2), 1])


def test_messy_columns_are_read_as_roc_reads_them():
    stage = pd.Series(["None ", "MILD", None, "severe", "mild", "Severe", "none"], list("gfedcba"))
    grade = pd.Categorical(["lo", "mid", "hi", "hi", None, "mid", "lo"], ["lo", "mid", "hi"], True)
    surface = rb.surface(stage, grade, order=["none", "mild", "severe"], nan_policy="omit")
    assert surface.volume == 0.75
    assert list(surface.youden().thresholds) == ["mid", "hi"]
    assert list(surface.at("mid", "mid").rates) == [1, 0, 1]
    table = surface.summary()["value"]
    assert (table["omitted subjects"], table["n, class mild"]) == (2, 1)
    assert table["AUC, severe against mild"] == 0.75
    assert "Class 'mild' has one subject" in table["no interval"]


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"order": [0, 1]}, "three different labels"),
        ({"order": [0, 1, "1"]}, "three different labels"),
        ({"order": {0, 1, 2}}, "order must be a column"),
        ({"y_true": [0, 1, 2, 3]}, "holds 3, which order does not list"),
        ({"y_true": [0, 1, 1, 1]}, "never holds 2"),
        ({"y_true": [0, 1, 2, None]}, "y_true has 1 missing"),
        ({"y_score": [1, 2, 3]}, "lengths differ"),
        ({"y_score": [1, 2, 3, np.nan]}, "y_score has 1 missing"),
        ({"y_score": [1, np.nan, 3, 4], "nan_policy": "omit"}, "Class 1 has no score"),
        ({"y_score": [np.nan, 2, 3, 4], "nan_policy": "omit"}, "Class 0 has no score"),
        ({"sample_weight": [1, 0, 1, 1]}, "Class 1 has no score"),
        ({"y_score": pd.Series([1, 2, 3, 4], [3, 2, 1, 0])}, "different pandas indexes"),
        ({"direction": "up"}, "direction must be one of"),
        ({"right_censored": [True] * 4}, "right_censored"),
    ],
)
def test_bad_input_is_refused_by_name(change, message):
    given = {"y_true": pd.Series([0, 1, 2, 2]), "y_score": [1, 2, 3, 4], "order": ORDER}
    with pytest.raises((ValueError, TypeError), match=message):
        rb.surface(**given | change)


def test_bad_questions_are_refused_by_name():
    surface = staged("alzheimer", "global_factor")
    with pytest.raises(ValueError, match="cannot be above the first"):
        surface.at(-3, 0)
    with pytest.raises(TypeError, match="single thresholds"):
        surface.at([0, 1], -3)
    with pytest.raises(ValueError, match="last must lie between 0 and 1"):
        surface.height(0.5, 80)
    with pytest.raises(ValueError, match="method must be one of"):
        surface.confidence_interval(method="pivot")
    with pytest.raises(rb.NoAnswerError, match="large integers"):
        rb.surface(ORDER, 2**60 + np.arange(3), order=ORDER).youden()


@SEEDS
def test_a_paired_difference_has_the_variance_of_the_differences_of_placements(seed):
    labels, scores = tied_study(seed)
    others = scores + np.random.default_rng(seed).integers(0, 4, len(scores))
    a, b = (rb.surface(labels, own, order=ORDER) for own in (scores, others))
    gaps = map(np.subtract, placements(labels, scores), placements(labels, others))
    paired, unpaired = (rb.compare(a, b, paired=flag) for flag in (True, False))
    assert paired.standard_error**2 == pytest.approx(sum(g.var(ddof=1) / len(g) for g in gaps))
    assert unpaired.standard_error == pytest.approx(np.hypot(a.standard_error, b.standard_error))
    assert (paired.n_subjects, unpaired.n_subjects) == (len(labels), 2 * len(labels))


def test_pairs_are_matched_by_index_and_the_interval_agrees_with_the_test():
    data, names = rb.datasets.load("alzheimer"), ["global_factor", "frontal_factor"]
    shuffled, complete = data.sample(frac=1, random_state=1), data.dropna(subset=names)
    b = rb.surface(shuffled["stage"], -shuffled[names[1]], order=ORDER, nan_policy="omit")
    result = rb.compare(staged("alzheimer", names[0]), b, paired=True)
    aligned = [rb.surface(complete["stage"], -complete[name], order=ORDER) for name in names]
    assert result.pvalue == pytest.approx(rb.compare(*aligned, paired=True).pvalue)
    assert result.n_subjects == len(complete)
    assert result.confidence_interval(1 - result.pvalue).low == pytest.approx(0, abs=1e-7)
    margin = result.confidence_interval().high
    assert rb.compare(*aligned[::-1], paired=True, margin=margin).pvalue == pytest.approx(0.025)


def test_comparisons_that_make_no_sense_are_refused():
    labels, scores = tied_study(5)
    a = rb.surface(labels, scores, order=ORDER)
    with pytest.raises(ValueError, match="different classes"):
        rb.compare(a, rb.surface(labels, scores, order=[0, 2, 1]), paired=True)
    with pytest.raises(TypeError, match="compared with another"):
        rb.compare(a.curves[0], a, paired=False)
    for options in ({"method": "delong"}, {"statistic": len}):
        with pytest.raises(ValueError, match="compared by their volumes"):
            rb.compare(a, a, paired=True, **options)
    assert rb.compare(a, a, paired=True).pvalue == 1
