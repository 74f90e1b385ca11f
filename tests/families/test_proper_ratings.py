"""The proper binormal fit, against R and against Metz and Pan's own parameters."""

import numpy as np
import pandas as pd
import pytest
from scipy import integrate, optimize, special, stats

import rocbook as rb
from tests.support import further_values

PERFECT = [44, 21, 4, 0, 0], [0, 0, 1, 6, 38]
AT_A_LIMIT = [21, 35, 5, 6, 2], [0, 8, 1, 2, 34]
REFUSED_BY_RATINGS = [
    ([33, 25, 0], [3, 15, 33]),
    ([8, 6, 4, 2], [0, 0, 7, 13]),
    ([30, 10, 5], [0, 10, 20]),
    ([5, 5, 5], [0, 9, 0]),
]


def from_counts(counts, **options):
    truth, rating = np.indices(np.shape(counts)).reshape(2, -1)
    return rb.roc(truth, rating + 1, sample_weight=np.ravel(counts), **options)


def fit(counts, **options):
    return rb.fit(from_counts(counts, **options), "proper_ratings")


def log_likelihood(counts, d_a, c, gaps):
    """From the rates of Metz and Pan (1999), with cuts at these gaps from the end of the scale."""
    half = d_a / 2 * np.hypot(1, c)
    cuts = half / 2 / c - np.sign(c) * np.cumsum(gaps)
    total = 0
    for row, sign in zip(counts, (-1, 1), strict=True):
        scaled = -(1 + sign * c) * np.sort(cuts)
        rates = special.ndtr(scaled + sign * half) + special.ndtr(scaled + half / c) - (c > 0)
        total += special.xlogy(row, np.maximum(-np.diff([1, *rates, 0]), 1e-300)).sum()
    return total


def area(d_a, c):
    slope = (1 - c**2) / abs(2 * c)
    return 1 - 2 * special.owens_t(d_a / np.sqrt(2), slope)


def brute_force(counts):
    """The highest log-likelihood that a general optimiser finds from several values of c."""
    peaks = []
    for shape in (-0.6, -0.2, 0.2, 0.6):
        start = [shape, 1, *np.ones(len(counts[0]) - 1)]
        bounds = [sorted([np.sign(shape) * 0.02, np.sign(shape) * 0.98]), (0, 6)]
        found = optimize.minimize(
            lambda p: -log_likelihood(counts, p[1], p[0], p[2:]),
            start,
            method="SLSQP",
            bounds=bounds + [(1e-3, 60)] * (len(start) - 2),
            tol=1e-11,
        )
        peaks.append(-found.fun)
    return max(peaks)


@pytest.mark.parametrize("name", ["van_dyke", "franken"])
def test_every_table_has_the_area_that_r_finds(name):
    tables = rb.datasets.load(name).groupby(["modality", "reader"])
    for expected in further_values(f"{name}-binormalLR")["fits"]:
        rows = tables.get_group((expected["modality"], expected["reader"]))
        fitted = rb.fit(rb.roc(rows["truth"], rows["rating"]), "proper_ratings")
        assert fitted.auc == pytest.approx(expected["auc"], abs=1e-5)
        if expected["d_a"] is None:
            continue
        a, b = fitted.parameters["estimate"].iloc[:2]
        assert (b - 1) / (b + 1) == pytest.approx(expected["c"], abs=1e-3)
        assert a * np.sqrt(2 / (1 + b**2)) == pytest.approx(expected["d_a"], abs=0.01)
        # R merges neighbouring categories that one class has to itself.
        is_pure = (pd.crosstab(rows["rating"], rows["truth"]) == 0).to_numpy()
        if not (is_pure[1:] & is_pure[:-1]).any():
            assert fitted.log_likelihood == pytest.approx(expected["log_likelihood"], abs=1e-6)


@pytest.mark.parametrize("counts", REFUSED_BY_RATINGS)
@pytest.mark.filterwarnings("ignore:Values in x were outside bounds")  # SLSQP, in SciPy 1.15
def test_it_fits_what_the_binormal_model_refuses(counts):
    with pytest.raises(rb.NoAnswerError, match="'proper_ratings'"):
        rb.fit(from_counts(counts), "ratings")
    highest = brute_force(counts)
    assert fit(counts).log_likelihood == pytest.approx(highest, abs=1e-4)


@pytest.mark.parametrize("counts", [AT_A_LIMIT, PERFECT, *REFUSED_BY_RATINGS[:2]])
def test_the_limits_are_where_the_profile_likelihood_has_fallen_far_enough(counts):
    fitted = fit(counts)
    interval = fitted.confidence_interval(level=0.9)
    assert interval.method == "profile"
    for limit in (end for end in interval if end < 1):

        def d_a_for(c, limit=limit):
            if area(0, c) >= limit:
                return 0
            return optimize.brentq(lambda d_a: area(d_a, c) - limit, 0, 20)

        # Beyond this c, even d_a = 0 gives too large an area.
        widest = optimize.brentq(lambda c, limit=limit: area(0, c) - limit, 1e-6, 1 - 1e-9)
        highest = profile(counts, d_a_for, widest)
        assert 2 * (fitted.log_likelihood - highest) == pytest.approx(2.7055, abs=0.01)


def profile(counts, d_a_for, widest):
    def best_cuts(c):
        d_a = d_a_for(c)
        start = np.log([0.5 + d_a / 4 / abs(c), *np.full(len(counts[0]) - 2, 0.5)])
        return optimize.minimize(lambda g: -log_likelihood(counts, d_a, c, np.exp(g)), start).fun

    sides = (-widest, -0.02), (0.02, widest)
    options = {"method": "bounded", "options": {"xatol": 2e-3}}
    inner = [optimize.minimize_scalar(best_cuts, bounds=side, **options).fun for side in sides]
    return -min(*inner, best_cuts(-widest), best_cuts(widest))


@pytest.mark.parametrize("seed", range(4))
def test_reversing_the_scale_or_exchanging_the_groups_changes_nothing(seed):
    counts = np.random.default_rng(seed).poisson([[12, 8, 5, 2, 1], [2, 2, 5, 8, 12]])
    fitted = fit(counts)
    for other in fit(counts[:, ::-1], direction="lower"), fit(counts[::-1, ::-1]):
        assert other.auc == pytest.approx(fitted.auc, abs=1e-6)
        assert tuple(other.confidence_interval()) == pytest.approx(
            tuple(fitted.confidence_interval()), abs=1e-4
        )


@pytest.mark.parametrize("counts", [AT_A_LIMIT, ([8, 6, 4, 2], [1, 2, 9, 5])])
def test_the_curve_is_concave_and_agrees_with_its_distributions(counts):
    fitted = fit(counts)
    assert np.all(np.diff(fitted.tpr(np.linspace(0, 1, 101)), 2) < 1e-12)
    assert fitted.partial_auc(fpr=(0, 1)) == pytest.approx(fitted.auc, abs=2e-9)
    assert fitted.proper().auc == pytest.approx(fitted.auc, abs=2e-9)
    low, high = fitted.positive.ppf([0.1, 0.7])
    assert integrate.quad(fitted.positive.pdf, low, high)[0] == pytest.approx(0.6)
    drawn = fitted.sample(20_000, 20_000, rng=0).at([2, 3, 4])
    assert drawn.tpr == pytest.approx(fitted.at([2, 3, 4]).tpr, abs=0.015)
    assert drawn.fpr == pytest.approx(fitted.at([2, 3, 4]).fpr, abs=0.015)


def test_a_batch_gives_what_each_study_would_alone():
    tables = [AT_A_LIMIT, PERFECT, ([9, 0, 6, 0, 2], [2, 0, 6, 0, 9]), ([1] * 5, [1] * 5)]
    tables += [([5, 2, 0, 0, 0], [2, 5, 0, 0, 0])]
    rng = np.random.default_rng(0)
    negative, positive = (
        np.array([rng.choice(5, 30, p=np.divide(t[g], sum(t[g]))) for t in tables]) for g in (0, 1)
    )
    fits = rb.fit(rb.roc_batch(negative=negative, positive=positive), "proper_ratings")
    limits = fits.confidence_interval()
    assert fits.failures == 1 and np.isnan([fits.auc[-1], limits.low[-1]]).all()
    for i in range(4):
        alone = rb.fit(rb.roc(negative=negative[i], positive=positive[i]), "proper_ratings")
        expected = alone.auc, *alone.confidence_interval()
        assert (fits.auc[i], limits.low[i], limits.high[i]) == pytest.approx(expected, abs=1e-4)


def test_the_perfect_curve_meets_every_point_and_refuses_to_be_resampled():
    fitted, seen = fit(PERFECT), from_counts(PERFECT).at([2, 3, 4, 5])
    assert fitted.auc == 1 and "perfect" in fitted.remarks["both"]
    assert fitted.at([2, 3, 4, 5]).tpr == pytest.approx(seen.tpr)
    assert fitted.at([2, 3, 4, 5]).fpr == pytest.approx(seen.fpr)
    with pytest.raises(rb.NoAnswerError, match="perfect curve"):
        fitted.confidence_interval(statistic=lambda curve: curve.tpr(0.1))
    with pytest.raises(rb.NoAnswerError, match="perfect curve"):
        rb.compare(fit(AT_A_LIMIT), fitted, paired=False, n_resamples=100)


@pytest.mark.parametrize("counts", [AT_A_LIMIT[::-1], ([6, 7, 10, 2], [6, 7, 10, 2])])
def test_ratings_that_do_not_favour_the_positives_give_the_diagonal(counts):
    fitted = fit(counts)
    assert (fitted.auc, fitted.confidence_interval().low) == pytest.approx((0.5, 0.5), abs=1e-4)
    assert "check direction" in fitted.remarks["both"]


def test_a_large_study_keeps_the_profile_interval():
    assert fit(np.multiply(AT_A_LIMIT, 100)).confidence_interval().method == "profile"


def test_named_categories_in_a_messy_column():
    names = ["no", "maybe", "yes"]
    codes = np.repeat([0, 1, 2, 0, 1, 2, -1], [33, 25, 0, 3, 15, 33, 2])
    column = pd.Series(pd.Categorical.from_codes(codes, names, ordered=True))
    curve = rb.roc(np.arange(111) >= 58, column, nan_policy="omit")
    fitted = rb.fit(curve, "Proper ratings")
    assert fitted.auc == pytest.approx(fit(REFUSED_BY_RATINGS[0]).auc)
    assert fitted.youden().threshold == "yes"


def test_refusals():
    with pytest.raises(rb.NoAnswerError, match=r"proper_ratings .* fewer than three"):
        fit(([8, 2], [3, 7]))
    scores = stats.norm.ppf(np.linspace(0.01, 0.99, 40))
    with pytest.raises(rb.NoAnswerError, match="Bin them"):
        rb.fit(rb.roc(negative=scores, positive=scores + 1), "proper_ratings")
    with pytest.raises(rb.NoAnswerError, match="censored"):
        censored = rb.roc([0, 0, 1, 1], [1, 3, 2, 4], right_censored=[False, True] * 2)
        rb.fit(censored, "proper_ratings")


@pytest.mark.parametrize("method", ["delta", "asymptotic", "sandwich"])
def test_methods_that_take_the_estimates_for_normal_are_refused(method):
    with pytest.raises(ValueError, match="on a boundary"):
        fit(AT_A_LIMIT).confidence_interval(method=method)


def test_a_fit_in_the_wrong_direction_says_so():
    curve = rb.roc(negative=[2, 3, 3, 4, 4], positive=[1, 1, 2, 2, 3])
    assert "check direction" in repr(rb.fit(curve, "proper_ratings"))
