import numpy as np
import pytest

import rocbook as rb

from ..support import further_values


def schools(design, **columns):
    data = rb.datasets.load(f"schools_{design}")
    options = {name: data[column] for name, column in columns.items()}
    return rb.roc(data["missed_target"], data["api_2000"], direction="lower", **options)


@pytest.mark.parametrize(
    "design, columns",
    [("stratified", {"strata": "school_type"}), ("clustered", {"cluster": "district"})],
)
def test_against_survey(design, columns):
    r, curve = (
        further_values(f"survey-{design}"),
        schools(design, sampling_weight="weight", **columns),
    )
    assert curve.auc == pytest.approx(r["weighted_auc"], abs=1e-9)
    assert curve.standard_error == pytest.approx(r["linearised_se"], abs=1e-9)


def test_two_clusters_in_each_stratum_have_the_jackknife_s_error():
    rng, rows = np.random.default_rng(2), np.arange(4000)
    y, strata, cluster = rng.integers(0, 2, 4000), rows // 200, rows // 100 % 2
    score = y * rng.normal(1, 0.5, 40)[rows // 100] + rng.normal(size=4000)
    weight = rng.uniform(1, 5, 4000)
    curve = rb.roc(y, score, sampling_weight=weight, strata=strata, cluster=cluster)
    left_out = [
        rb.roc(y, score, sample_weight=weight * np.where(strata == h, 2 * (cluster == c), 1)).auc
        for h, c in np.ndindex(20, 2)
    ]
    jackknife = np.sqrt(np.sum((np.array(left_out) - curve.auc) ** 2) / 2)
    assert curve.standard_error == pytest.approx(jackknife, rel=0.01)


def test_sampling_by_class_gives_the_plain_interval_at_any_rates():
    data = rb.datasets.load("asah")
    y, score = data["poor_outcome"], data["s100b"]
    curve = rb.roc(y, score, sampling_weight=1000 - 998 * y, strata=y)
    expected = list(rb.roc(y, score).confidence_interval())
    assert list(curve.confidence_interval()) == pytest.approx(expected)


@pytest.mark.parametrize("strays, has_strata", [(1, False), (30, True)])
def test_light_negatives_do_not_make_a_case_control_study_useless(strays, has_strata):
    y = np.repeat([0, 1], 200)
    score, weight = np.random.default_rng(0).normal(1.2 * y), np.where(y, 1, 1000)
    weight[:strays] = 1
    curve = rb.roc(y, score, sampling_weight=weight, strata=y if has_strata else None)
    low, high = curve.confidence_interval()
    assert high - low == pytest.approx(3.92 * curve.standard_error, rel=0.05)


def test_a_rate_allows_for_a_heavy_subject_who_was_not_seen():
    """With one test negative in ten verified, no false negative proves little."""
    y, test = np.repeat([1, 0, 0], [30, 30, 30]), np.repeat([1, 1, 0], [30, 30, 30])
    curve = rb.roc(y, test, sampling_weight=np.where(test, 1, 10))
    assert curve.accuracy(1).loc["sensitivity", "low"] < 0.6


def test_refusals():
    with pytest.raises(rb.NoAnswerError, match="Do not round them.*sampling_weight"):
        schools("stratified", sample_weight="weight").confidence_interval()
    with pytest.raises(rb.NoAnswerError, match="strata had only one"):
        schools("stratified", sampling_weight="weight", strata="district").confidence_interval()
    with pytest.raises(ValueError, match="sampling_weight holds negative"):
        rb.roc([0, 1], [1, 2], sampling_weight=[1, -1])
    with pytest.raises(ValueError, match="positive group has no sampling_weight"):
        rb.roc([0, 1], [1, 2], sampling_weight=[1, 0])


def test_the_area_is_covered_when_few_false_negatives_are_verified():
    rng, y, covered = np.random.default_rng(0), np.arange(4800) < 1600, 0
    for score in rng.standard_cauchy((500, 4800)) + 7.8 * y:
        chance = np.where(score > 0.73, 0.15, 0.03)
        seen = rng.random(4800) < chance
        low, high = rb.roc(
            y[seen], score[seen], sampling_weight=1 / chance[seen]
        ).confidence_interval()
        covered += low <= 0.5 + np.arctan(7.8 / 2) / np.pi <= high
    assert covered / 500 > 0.92 - 2 * 0.012


def test_subjects_with_no_weight_are_in_neither_group():
    curve = rb.roc([0, 0, 0, 1, 1, 1], [1, 2, 3, 2, 4, 5], sampling_weight=[1, 0, 2, 1, 1, 0])
    counts = curve.summary().loc[["n negative", "n positive", "omitted for a weight of zero"]]
    assert counts["value"].tolist() == [2, 2, 2]
