"""Adjusted, survival, folded and sampled curves: what they share."""

import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import rocbook as rb

RATES = np.array([0, 0.07, 0.25, 0.5, 0.93, 1])


def with_nothing_to_derive(y, score, **options):
    ones = np.ones(len(y))
    return {
        "no covariate": rb.adjusted_roc(y, score, covariates={}, **options),
        "no censoring": rb.survival_roc(3 - 2 * y, score, event=ones, horizon=2, **options),
        "one fold": rb.roc(y, score, fold=ones, **options),
        "equal weights": rb.roc(y, score, sampling_weight=1000 * ones, **options),
    }


@settings(max_examples=40, derandomize=True, deadline=None)
@given(st.integers(0, 10**6), st.sampled_from([0, 1, 9]), st.sampled_from(["higher", "lower"]))
def test_with_nothing_to_derive_each_is_the_plain_curve(seed, digits, direction):
    rng = np.random.default_rng(seed)
    y = rng.permutation(np.repeat([0, 1], rng.integers(12, 40, 2)))
    score = (2 * rng.normal(size=len(y)) + y).round(digits)
    options = {"direction": direction, "sample_weight": rng.integers(1, 4, len(y))}
    plain = rb.roc(y, score, **options)
    for name, curve in with_nothing_to_derive(y, score, **options).items():
        assert curve.auc == pytest.approx(plain.auc), name
        assert curve.tpr(RATES) == pytest.approx(plain.tpr(RATES)), name
        assert curve.partial_auc(fpr=(0, 0.3)) == pytest.approx(plain.partial_auc(fpr=(0, 0.3)))
        assert curve.youden().index == pytest.approx(plain.youden().index), name
        assert curve.average_precision() == pytest.approx(plain.average_precision()), name
        # A cohort or a survey divides by n - 1 once, and DeLong once in each group.
        tolerance = 0.05 if curve.study.has_strata else 1e-9
        assert curve.standard_error == pytest.approx(plain.standard_error, rel=tolerance), name


def table(size=90, seed=3):
    rng = np.random.default_rng(seed)
    data = pd.DataFrame({"y": np.arange(size) % 2, "age": rng.normal(50, 9, size).round()})
    data["score"] = (data["y"] + data["age"] / 20 + rng.normal(size=size)).round(1)
    data["other"] = (data["score"] + rng.normal(size=size)).round(1)
    data["time"] = np.ceil(rng.exponential(200 * np.exp(-data["score"])))
    data["event"] = (rng.random(size) < 0.75).astype(int)
    data["weight"], data["count"] = rng.uniform(1, 9, size), rng.integers(1, 4, size)
    data["part"], data["id"] = np.resize(list("abc"), size), np.arange(size) // 4
    return data


def adjusted(errors):
    return lambda d, x="score", **o: rb.adjusted_roc(
        d["y"], d[x], covariates=d[["age", "part"]], errors=errors, **o
    )


MAKERS = {
    "adjusted": adjusted("empirical"),
    "normal": adjusted("normal"),
    "survival": lambda d, x="score", **o: rb.survival_roc(
        d["time"], d[x], event=d["event"], horizon=8, **o
    ),
    "folded": lambda d, x="score", **o: rb.roc(d["y"], d[x], fold=d["part"], **o),
    "sampled": lambda d, x="score", **o: rb.roc(
        d["y"], d[x], sampling_weight=d["weight"], strata=d["part"], **o
    ),
}
EACH = pytest.mark.parametrize("make", MAKERS.values(), ids=MAKERS)


def numbers(curve):
    height = curve.confidence_interval(statistic=lambda c: c.tpr(0.2), n_resamples=99)
    return pytest.approx([curve.auc, curve.standard_error, *curve.confidence_interval(), *height])


@EACH
def test_counts_are_repeated_rows_in_any_order(make):
    data = table()
    repeated = data.loc[data.index.repeat(data["count"])].sample(frac=1, random_state=1)
    assert numbers(make(repeated)).expected == numbers(make(data, sample_weight=data["count"]))


@EACH
def test_the_direction_mirrors_the_scores(make):
    data = table()
    mirrored, curve = make(data.assign(score=-data["score"]), direction="lower"), make(data)
    assert mirrored.tpr(RATES) == pytest.approx(curve.tpr(RATES))
    assert mirrored.standard_error == pytest.approx(curve.standard_error)


@EACH
def test_columns_of_text_give_the_clean_result_and_gaps_are_named(make):
    data = table()
    typed = data.map(lambda entry: f" {entry} ")
    assert numbers(make(typed)).expected == numbers(make(data))
    typed.loc[5, ["age", "time", "weight"]], typed.loc[5, "part"] = "NA", ""
    with pytest.raises(ValueError, match="(age'|time|fold|weight) has 1 missing"):
        make(typed)
    assert numbers(make(typed, nan_policy="omit")).expected == numbers(make(data.drop(5)))


@EACH
def test_copies_within_clusters_add_no_precision(make):
    data = table(400)
    copies = data.loc[data.index.repeat(4)]
    clustered = make(copies, cluster=copies.index.to_series())
    assert clustered.standard_error == pytest.approx(make(data).standard_error, rel=0.05)


@EACH
@pytest.mark.parametrize("is_clustered", [False, True])
def test_the_errors_of_an_area_and_a_difference_are_the_bootstrap_s(make, is_clustered):
    data = table(600)
    options = {"cluster": data["id"]} if is_clustered else {}
    a, b = (make(data, name, **options) for name in ("score", "other"))
    low, high = a.confidence_interval(0.6827, method="bootstrap", n_resamples=1000)
    assert a.standard_error == pytest.approx((high - low) / 2, rel=0.1)
    drawn = rb.compare(a, b, paired=True, method="bootstrap", n_resamples=1000)
    error = rb.compare(a, b, paired=True, method="delong").standard_error
    assert error == pytest.approx(drawn.standard_error, rel=0.1)


@EACH
def test_the_polygon_has_the_area_and_every_verb_works(make):
    data = table()
    curve, other = make(data), make(data, "other")
    assert np.trapezoid(curve.points.tpr, curve.points.fpr) == pytest.approx(curve.auc)
    band = curve.confidence_band(fpr=[0.2, 0.5], n_resamples=99)
    assert np.all((band.low < curve.tpr(band.fpr)) & (curve.tpr(band.fpr) <= band.high))
    for statistic in (lambda c: c.youden().index, lambda c: c.youden().tpr):
        low, high = curve.confidence_interval(statistic=statistic, n_resamples=99)
        assert 0 <= low < statistic(curve) < high <= 1
    assert curve.summary().loc["95% low", "value"] == curve.confidence_interval().low
    assert curve.source in curve.confidence_interval().reference
    both = rb.compare_all({"a": curve, "b": other}, paired=True)
    assert both.pairs["difference"].item() == pytest.approx(curve.auc - other.auc)
    assert f"{curve.auc:.3f}" in rb.plot.roc(curve).get_legend().get_texts()[0].get_text()


@EACH
def test_what_would_ignore_the_derivation_is_refused(make):
    curve = make(table())
    with pytest.raises(ValueError, match="would ignore"):
        curve.confidence_interval(method="score")
    with pytest.raises(TypeError, match="takes an empirical curve"):
        rb.fit(curve, "normal")


def test_a_derived_curve_pairs_with_a_plain_one_only_on_one_design():
    data = table()
    plain = rb.roc(data["y"], data["score"])
    same = rb.compare(rb.roc(data["y"], data["score"], fold=0 * data["y"]), plain, paired=True)
    assert same.standard_error == pytest.approx(0, abs=1e-8)
    with pytest.raises(ValueError, match="same sampling_weight"):
        rb.compare(MAKERS["sampled"](data), plain, paired=True)


def long_table():
    """The positives are older, so the regression's error counts; it is shared by both scores."""
    data = table(2400)
    return data.assign(age=data["age"] + 25 * data["y"])


@EACH
@pytest.mark.parametrize("is_clustered", [False, True])
def test_a_long_study_s_stand_in_gives_the_spread_of_the_full_draws(
    make, is_clustered, monkeypatch
):
    data = long_table()
    a, b = (make(data, x, cluster=data["id"] if is_clustered else None) for x in ("score", "other"))

    def spread():
        options = {"statistic": lambda c: c.partial_auc(fpr=(0, 0.5)), "n_resamples": 400}
        low, high = a.confidence_interval(0.68, **options)
        return high - low, rb.compare(a, b, paired=True, **options).standard_error

    quick = spread()
    monkeypatch.setattr("rocbook.inference.pooling.LONG_STUDY", np.inf)
    monkeypatch.setattr("rocbook.inference.dirichlet.pooled", lambda question: question.curve.study)
    assert quick == pytest.approx(spread(), rel=0.2)


def test_lots_keep_the_variance_of_a_small_heavy_stratum():
    rng = np.random.default_rng(0)
    y, strata = np.arange(20_000) % 2, np.arange(20_000) < 200
    score = rng.normal(size=len(y)) + y + 2 * strata
    curve = rb.roc(y, score, sampling_weight=np.where(strata, 100, 1), strata=strata)
    low, high = curve.confidence_interval(0.6827, method="dirichlet")
    assert (high - low) / 2 - 1 / curve.units[0] == pytest.approx(curve.standard_error, rel=0.15)


def test_an_adjusted_curve_has_no_cutoff_whose_optimism_could_be_told():
    with pytest.raises(rb.NoAnswerError, match="no one threshold"):
        MAKERS["adjusted"](table()).optimism()


@EACH
def test_average_precision_has_an_interval(make):
    curve = make(table())
    low, high = curve.confidence_interval(statistic=lambda c: c.average_precision(), n_resamples=99)
    assert 0 < low < curve.average_precision() < high <= 1


@EACH
def test_in_a_long_study_too_counts_are_repeated_rows_in_any_order(make):
    data = table(2500)
    data["score"] += np.sin(data.index) / 20  # untied, so that the residuals are pooled
    data["age"] += np.cos(data.index)
    repeated = data.loc[data.index.repeat(data["count"])]
    expected = numbers(make(data, sample_weight=data["count"]))
    for seed in range(3):
        assert numbers(make(repeated.sample(frac=1, random_state=seed))).expected == expected


def test_the_interval_for_a_height_ignores_the_scale_of_each_fold():
    rng = np.random.default_rng(0)
    y, fold = np.arange(5000) % 2, np.arange(5000) % 25
    score = rng.normal(size=len(y)) + y
    together, apart = (
        rb.roc(y, x, fold=fold).confidence_interval(statistic=lambda c: c.tpr(0.02), n_resamples=99)
        for x in (score, score + 100 * fold)
    )
    assert together == apart
