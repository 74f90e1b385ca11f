"""Intervals and bands, against simulation and theory."""

import re

import numpy as np
import pandas as pd
import pytest
from pytest import approx
from scipy import special, stats

import rocbook as rb
from rocbook.inference.optimum import CUBE_ROOT_CALIBRATION
from rocbook.inference.question import Kind, ask

from ..support import POPULATIONS, model_of, trial


@pytest.mark.parametrize("family", [None, *POPULATIONS])
def test_default_intervals_keep_their_level(family):
    table = rb.simulate(
        model_of(family or "normal"),
        sizes=[25],
        estimators={"": lambda c: (rb.fit(c, family) if family else c).confidence_interval()},
        replications=2400 if family == "lomax" else 600,  # its level is the nearest to 92%
        rng=1,
    )
    assert 0.92 <= table["coverage"][0] <= 0.985 and table["failures"][0] == 0


def test_the_exponential_pivot_is_the_exact_f_interval():
    fitted = rb.fit(model_of("exponential").sample(8, 12, rng=1), "exponential")
    odds = fitted.auc / (1 - fitted.auc) * stats.f(16, 24).ppf([0.025, 0.975])
    assert list(fitted.confidence_interval(n_resamples=200_000)) == approx(
        odds / (1 + odds), abs=2e-3
    )


@pytest.mark.parametrize("family", [None, *POPULATIONS])
@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_far_apart_groups_still_give_an_interval(family, direction):
    curve = rb.roc(
        negative=[1, 1.1, 1.2, 1.4, 1.5], positive=[60, 62, 63, 66, 70], direction=direction
    )
    low, high = (rb.fit(curve, family) if family else curve).confidence_interval()
    assert 0 <= low < high <= 1


@pytest.mark.parametrize("family", [None, "normal", "gamma"])
def test_a_simultaneous_band_is_wider_and_covers_the_curve(family):
    model = model_of(family or "normal")
    batch = model.sample(30, 30, 60, rng=2)
    curves = rb.fit(batch, family) if family else batch
    grid = np.linspace(0.05, 0.95, 10)
    narrow, wide = (
        curves.confidence_band(simultaneous=s, fpr=grid, n_resamples=299) for s in (False, True)
    )
    assert (wide.high - wide.low).mean() > (narrow.high - narrow.low).mean()
    assert ((wide.low <= model.tpr(grid)) & (model.tpr(grid) <= wide.high)).all(
        axis=1
    ).mean() > 0.86


def test_bootstrap_and_delong_agree_in_a_large_study():
    curve = model_of("normal").sample(1500, 900, rng=3)
    assert list(curve.confidence_interval(method="bootstrap")) == approx(
        list(curve.confidence_interval(method="delong")), abs=3e-3
    )


def test_resampling_the_data_is_refused_for_an_edge():
    with pytest.raises(ValueError, match="edge parameter"):
        rb.fit(model_of("pareto").sample(9, 9, rng=0), "pareto").confidence_interval(
            method="bootstrap"
        )


@pytest.mark.parametrize("size", [25, (50, 10)])
def test_the_interval_for_youdens_index_allows_for_its_bias(size):
    def index(curve):
        return curve.youden().index

    table = rb.simulate(
        rb.model_roc(negative=stats.expon(), positive=stats.expon(scale=2)),
        sizes=[size],
        estimators={"": lambda c: c.confidence_interval(statistic=index, n_resamples=999)},
        truth=index,
        replications=400,
        rng=1,
    )
    assert table["coverage"][0] >= 0.92


def test_copying_every_row_within_its_cluster_adds_no_precision():
    data = rb.datasets.load("asah")
    copied = pd.concat([data] * 4)
    single = [rb.roc(data["poor_outcome"], data[m]) for m in ("s100b", "ndka")]
    clustered = [
        rb.roc(copied["poor_outcome"], copied[m], cluster=copied.index) for m in ("s100b", "ndka")
    ]
    assert clustered[0].standard_error == approx(single[0].standard_error)
    assert rb.compare(*clustered, paired=True).statistic == approx(
        rb.compare(*single, paired=True).statistic
    )
    for options in (
        {},
        {"method": "bootstrap"},
        {"statistic": lambda c: c.partial_auc(fpr=(0, 0.5))},
    ):
        assert list(clustered[0].confidence_interval(**options)) == approx(
            list(single[0].confidence_interval(**options)), abs=0.015
        )
    fits = [rb.fit(curve, "lognormal") for curve in (clustered[0], single[0])]
    assert list(fits[0].confidence_interval()) == approx(
        list(fits[1].confidence_interval()), abs=0.025
    )
    assert fits[0].parameters["standard_error"].isna().all()
    for call in (fits[0].goodness_of_fit, lambda: fits[0].confidence_interval(method="pivot")):
        with pytest.raises(ValueError, match="cluster"):
            call()


def test_a_censored_rating_has_an_interval_for_its_cutoff():
    grades = pd.Categorical(
        list("a" * 30 + "b" * 8 + "cc" + "aaa" + "b" * 27 + "c" * 10), ordered=True
    )
    curve = rb.roc(np.repeat([0, 1], 40), grades, right_censored=np.asarray(grades == "c"))
    assert curve.confidence_interval(statistic=lambda c: c.youden().threshold).low == "b"


def test_an_interval_for_a_cutoff_among_categories_names_categories():
    grades = ["no", "maybe", "likely", "yes"]
    data = rb.roc(
        [0] * 4 + [1] * 4,
        pd.Categorical(grades * 2, grades, ordered=True),
        sample_weight=[9, 5, 2, 1, 1, 2, 5, 9],
    )
    assert tuple(data.confidence_interval(statistic=lambda c: c.youden().threshold)) == (
        "maybe",
        "yes",
    )
    assert data.at(data.points.threshold).tpr == approx(data.points.tpr)


def sensitivity(curve):
    return curve.tpr(0.2)


def sample(family, size, **options):
    return model_of(family).sample(size, size, rng=0, **options)


def in_pairs(size):
    curve = sample("normal", size)
    scores = np.append(curve.negative_scores, curve.positive_scores)
    return rb.roc(np.repeat([0, 1], size), scores, cluster=np.tile(np.arange(size), 2))


@pytest.mark.parametrize(
    "make, for_area, for_others",
    [
        (lambda: sample("normal", 20), "logit", "dirichlet"),
        (
            lambda: rb.roc([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=[9, 2, 3, 8]),
            "binary",
            "dirichlet",
        ),
        (lambda: trial("drug6mp"), "dirichlet", "dirichlet"),
        (lambda: in_pairs(20), "logit", "dirichlet"),
        (lambda: rb.fit(sample("normal", 20), "normal"), "pivot", "pivot"),
        (lambda: rb.fit(sample("gamma", 20), "gamma"), "profile", "parametric_bootstrap"),
        (lambda: rb.fit(sample("gamma", 500), "gamma"), "delta", "asymptotic"),
        (lambda: rb.fit(in_pairs(20), "normal"), "bc_bootstrap", "bc_bootstrap"),
        (lambda: rb.fit(in_pairs(500), "normal"), "sandwich", "sandwich"),
        (
            lambda: rb.fit(sample("pareto", 20), negative="pareto", positive="gamma"),
            "parametric_bootstrap",
            "parametric_bootstrap",
        ),
    ],
)
def test_each_kind_of_curve_has_its_default_and_something_to_cite(make, for_area, for_others):
    curve = make()
    results = curve.confidence_interval(), curve.confidence_interval(statistic=sensitivity)
    results += (curve.confidence_band(fpr=[0.2]),)
    assert [result.method for result in results] == [for_area, for_others, for_others]
    assert all(re.search(r"\d{4}\)", result.reference) for result in results)


@pytest.mark.parametrize(
    "method", ["asymptotic", "parametric_bootstrap", "sandwich", "bc_bootstrap", "profile", "delta"]
)
def test_in_a_large_study_every_method_for_a_fit_agrees_with_the_pivot(method):
    fitted = rb.fit(sample("normal", 800), "normal")
    exact = list(fitted.confidence_interval(n_resamples=50_000))
    assert list(fitted.confidence_interval(method=method)) == approx(exact, abs=0.003)


def test_the_logit_interval_by_hand_and_its_bound_near_one():
    curve = sample("normal", 30)
    parts = np.array([np.var(values, ddof=1) / 30 for values in curve.placements])
    t = stats.t(29 * parts.sum() ** 2 / np.square(parts).sum()).ppf([0.025, 0.975])
    shift = t * np.sqrt(parts.sum()) / (curve.auc * (1 - curve.auc))
    assert list(curve.confidence_interval()) == approx(
        special.expit(special.logit(curve.auc) + shift)
    )
    separated = rb.roc(negative=range(40), positive=range(50, 62))
    wilson = stats.binomtest(12, 12).proportion_ci(method="wilson")
    assert list(separated.confidence_interval()) == approx(list(wilson))


def test_the_score_interval_solves_newcombes_equation():
    curve = model_of("normal").sample(40, 10, rng=0)
    for area in curve.confidence_interval(method="score"):
        variance = (
            area * (1 - area) * (1 + 24 * ((1 - area) / (2 - area) + area / (1 + area))) / 400
        )
        assert abs(curve.auc - area) == approx(stats.norm.ppf(0.975) * np.sqrt(variance))


def test_a_rare_sign_that_fishers_test_confirms_excludes_chance():
    curve = rb.roc([0, 0, 1, 1], [0, 1, 0, 1], sample_weight=[351, 4, 159, 18])
    assert curve.confidence_interval().low > 0.52


@pytest.mark.parametrize("auc", [0.7, 0.99])
def test_in_a_large_study_the_default_is_about_as_wide_as_delongs(auc):
    model = rb.model_roc(negative=stats.norm(), positive=stats.norm(2**0.5 * stats.norm.ppf(auc)))
    batch = model.sample(2000, 2000, 20, rng=0)
    ours, plain = (
        np.ptp(list(batch.confidence_interval(method=m)), axis=0) for m in (None, "delong")
    )
    assert ours / plain == approx(1, abs=0.05)


def test_a_minority_of_low_positives_is_allowed_for():
    rng = np.random.default_rng(0)
    positive = np.where(rng.random((2000, 30)) < 0.05, 0, 10) + rng.standard_normal((2000, 30))
    low, high = rb.roc_batch(
        negative=rng.standard_normal((2000, 500)), positive=positive
    ).confidence_interval()
    assert np.mean((low <= 0.975) & (high >= 0.975)) >= 0.92


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("threshold", [-5, 3, 7.5, 99])
def test_the_dirichlet_interval_for_a_rate_is_clopper_and_pearsons(threshold, direction):
    curve = rb.roc(negative=np.arange(20.0), positive=np.arange(12.0), direction=direction)
    ours = curve.confidence_interval(statistic=lambda c: c.at(threshold).tpr, n_resamples=50_000)
    exact = stats.binomtest(round(12 * curve.at(threshold).tpr), 12).proportion_ci()
    assert list(ours) == approx(list(exact), abs=0.006)


@pytest.mark.parametrize("threshold, low", [(13, 0.1), (99, 0)])
def test_a_likelihood_ratio_with_no_false_positive_has_no_upper_limit(threshold, low):
    curve = rb.roc(negative=range(12), positive=range(3, 15))
    limits = curve.confidence_interval(
        statistic=lambda c: c.at(threshold).tpr / c.at(threshold).fpr
    )
    assert low <= limits.low < 1 and limits.high == np.inf


@pytest.mark.parametrize(
    "statistic, kind",
    [
        (lambda c: c.at(1).tpr - c.at(2).specificity, Kind.RATES),
        (lambda c: c.at(fpr=0.1).tpr, Kind.SHAPE),
        (lambda c: c.partial_auc(fpr=(0, 0.2)) / c.auc, Kind.SHAPE),
        (lambda c: c.youden().threshold, Kind.CUTOFF),
        (lambda c: 1 - c.youden().fpr, Kind.CUTOFF),
        (lambda c: c.youden().tpr - c.youden().fpr, Kind.MAXIMUM),
        (
            lambda c: (p := c.best_cutoff(prevalence=0.2)).fpr * 0.8 + (1 - p.tpr) * 0.2,
            Kind.MAXIMUM,
        ),
        (lambda c: rb.fit(c, "normal").auc, Kind.OTHER),
        (lambda c: c.positive_scores.mean(axis=-1), Kind.OTHER),
    ],
)
def test_any_statistic_is_recognised_and_gets_an_interval(statistic, kind):
    curve = sample("normal", 40)
    low, high = curve.confidence_interval(statistic=statistic, n_resamples=199)
    assert ask(curve, statistic).kind is kind
    assert low <= statistic(curve) <= high and low < high


def test_a_reference_names_only_what_was_used():
    plain, paired = sample("normal", 20), in_pairs(20)
    assert ["Obuchowski" in c.confidence_interval().reference for c in (plain, paired)] == [
        False,
        True,
    ]
    statistics = sensitivity, lambda c: c.youden().threshold
    cited = [plain.confidence_interval(statistic=s, n_resamples=99).reference for s in statistics]
    assert ["Chakraborty" in reference for reference in cited] == [False, True]


def test_pooling_a_long_study_leaves_its_interval_alone():
    curve = sample("normal", 20_000)
    drawn = curve.confidence_interval(statistic=lambda c: c.auc)
    assert list(drawn) == approx(list(curve.confidence_interval()), abs=0.2 * curve.standard_error)


def test_the_cutoffs_calibration_is_that_of_its_limit():
    """In the limit, a cut-off is where a Brownian motion less a parabola peaks."""
    rng, parabola = np.random.default_rng(0), (np.arange(1, 61) / 20) ** 2

    def motion(*shape):  # to the left of the true cut-off, and to its right
        return np.cumsum(rng.standard_normal((*shape, 2, 60), np.float32), axis=-1) / 20**0.5

    draws = motion(1500) - parabola
    peaks = ((study + draws).max(axis=-1) for study in motion(3000))
    below = np.array([np.mean(left > right) for left, right in map(np.transpose, peaks)])
    inside = np.abs(special.ndtri(below)) < CUBE_ROOT_CALIBRATION * stats.norm.ppf(0.975)
    assert inside.mean() == approx(0.95, abs=0.012)  # three standard errors


def test_a_cutoff_between_separated_groups_may_lie_anywhere_in_the_gap():
    curve = rb.roc(negative=np.arange(20), positive=np.arange(50, 70))
    low, high = curve.confidence_interval(statistic=lambda c: c.youden().threshold)
    assert low <= 19 and high >= 50


def test_the_profile_interval_of_two_censored_exponentials():
    """With d events in a total time T, the rate that both groups share can be solved for."""
    times, censored = [3, 5, 7, 8, 10, 12, 9, 10, 14, 14, 14, 14], np.isin(range(12), [5, 10, 11])
    fitted = rb.fit(rb.roc(np.repeat([0, 1], 6), times, right_censored=censored), "exponential")

    def profile(auc):
        odds = auc / (1 - auc)
        return 5 * np.log(odds) - 9 * np.log(45 * odds + 75)

    low, high = fitted.confidence_interval()
    assert 2 * (profile(fitted.auc) - profile(np.array([low, high]))) == approx(3.8415, abs=1e-3)
    assert (low, high) == approx((0.36, 0.89), abs=0.005)


@pytest.mark.parametrize("size", [100_000, 1_000_000])
def test_a_chosen_threshold_of_a_long_study_has_a_quantile_s_error(size):
    z = stats.norm.ppf((np.arange(size) + 0.5) / size)
    curve = rb.roc(negative=z, positive=z + 1)
    for rate in (0.1, 0.25):
        low, high = curve.confidence_interval(statistic=lambda c, p=rate: c.at(fpr=p).threshold)
        error = np.sqrt(rate * (1 - rate) / size) / stats.norm.pdf(stats.norm.isf(rate))
        assert high - low == pytest.approx(2 * 1.96 * error, rel=0.1)


def test_a_group_with_nearly_one_score_is_covered():
    negatives, positives = [0.98, 0.01, 0.01], [0.95, 0.025, 0.025]
    truth = positives @ (np.cumsum(negatives) - np.divide(negatives, 2))
    rng = np.random.default_rng(0)
    scores = rng.choice(3, (2000, 300), p=negatives), rng.choice(3, (2000, 30), p=positives)
    found = rb.roc_batch(negative=scores[0], positive=scores[1]).confidence_interval()
    assert np.mean((found.low <= truth) & (truth <= found.high)) > 0.93
    alone = rb.roc(negative=scores[0][0], positive=scores[1][0]).confidence_interval()
    assert list(alone) == pytest.approx([found.low[0], found.high[0]])
    assert "Benavoli" in alone.reference


def test_whole_and_single_precision_scores_get_the_same_draws_at_a_threshold():
    rng = np.random.default_rng(0)
    y, scores, ids = np.arange(80) % 2, rng.integers(0, 30, 80), np.arange(80) // 4
    found = [
        rb.roc(y, scores.astype(kind), cluster=ids).accuracy(12)["low"].dropna().tolist()
        for kind in (float, int, np.float32)
    ]
    assert found[0] == found[1] == found[2]


@pytest.mark.parametrize("direction", ["higher", "lower"])
def test_a_long_study_s_extreme_scores_may_have_no_weight(direction):
    y, scores = np.arange(5000) % 2, np.sort(np.random.default_rng(0).normal(size=5000))
    weights = np.pad(np.ones(4998), 1)
    padded = rb.roc(y, scores, sample_weight=weights, direction=direction)
    plain = rb.roc(y[1:-1], scores[1:-1], direction=direction)
    assert padded.optimism(n_resamples=50) == plain.optimism(n_resamples=50)


def test_a_cutoff_just_past_a_censored_category_has_an_interval():
    grades = pd.Categorical(list("aaabbbccd" + "abccdddd"), list("abcd"), ordered=True)
    row = np.arange(len(grades))
    curve = rb.roc(row >= 9, grades, right_censored=row >= 15)
    low, high = curve.confidence_interval(statistic=lambda c: c.at(fpr=0.01).tpr)
    assert low <= curve.at(fpr=0.01).tpr == 0.25 < high


def test_one_large_cluster_does_not_make_the_interval_too_narrow():
    rng = np.random.default_rng(0)
    ids = np.repeat(np.arange(60), 2 * ([100] + [3] * 29))
    y, truth, hits = ids >= 30, stats.norm.cdf(0.5), []
    for _ in range(400):
        scores = y + rng.normal(size=60)[ids] + rng.normal(size=len(ids))
        interval = rb.roc(y, scores, cluster=ids).confidence_interval()
        hits.append(interval.low <= truth <= interval.high)
    assert np.mean(hits) > 0.92
    assert "Carter" in interval.reference


def test_a_statistic_that_takes_no_batch_is_told_so():
    curve = rb.roc(negative=[1, 2, 3, 6], positive=[4, 5, 7, 8])
    with pytest.raises(TypeError, match="whole batches"):
        curve.confidence_interval(statistic=lambda c: float(c.tpr(0.1)))


def test_only_a_continuous_score_s_cutoff_is_calibrated():
    curve = model_of("normal").sample(100, 100, rng=0)
    rated = rb.roc(negative=curve.negative_scores > 0, positive=curve.positive_scores > 0)
    found = (c.confidence_interval(statistic=lambda b: b.youden().tpr) for c in (curve, rated))
    assert ["calibrated" in interval.reference for interval in found] == [True, False]
