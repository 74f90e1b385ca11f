"""Exact and fitted surfaces, against closed forms, scipy and R, and their figure."""

from itertools import permutations

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
import pytest
from scipy import integrate, stats

import rocbook as rb
from tests.support import POPULATIONS, further_values

from .test_empirical import ORDER, staged


def by_scipy(low, middle, high):
    def in_order(share):
        return low.cdf(middle.ppf(share)) * high.sf(middle.ppf(share))

    breaks = np.unique([0, *(middle.cdf(law.support()[0]) for law in (low, high)), 1])
    return integrate.tanhsinh(in_order, breaks[:-1], breaks[1:], atol=1e-11).integral.sum()


def sample(laws, size, seed=1):
    rng = np.random.default_rng(seed)
    scores = np.concatenate([law.rvs(size, random_state=rng) for law in laws])
    return rb.surface(np.repeat(ORDER, size), scores, order=ORDER)


@pytest.mark.parametrize(
    "laws",
    [
        (stats.expon(1, 0.5), stats.expon(1.3, 1), stats.expon(2, 2)),
        (stats.pareto(3), stats.pareto(2, scale=1.4), stats.pareto(0.5, scale=1.2)),
        (rb.lindley(3), stats.cauchy(1), stats.gamma(0.5, scale=9)),
    ],
)
def test_a_models_volume_is_the_integral_in_every_order(laws):
    for ordered in permutations(laws):
        volume = rb.model_surface(*ordered).volume
        assert volume == pytest.approx(by_scipy(*ordered), abs=1e-8)
        assert rb.model_surface(*ordered[::-1], direction="lower").volume == pytest.approx(volume)


@pytest.mark.parametrize("seed", range(20))
def test_normal_classes_of_any_widths_have_the_bivariate_normal_volume(seed):
    rng, steps = np.random.default_rng(seed), np.array([[1, -1, 0], [0, 1, -1]])
    means, spreads = np.sort(rng.normal(size=3)), 10 ** rng.uniform(-2.5, 1.5, 3)
    exact = stats.multivariate_normal(steps @ means, steps * spreads**2 @ steps.T).cdf([0, 0])
    volume = rb.model_surface(*map(stats.norm, means, spreads)).volume
    assert volume == pytest.approx(exact, abs=1e-8)


@pytest.mark.parametrize("spread", [0.5, 1, 2, 4])
def test_no_ordered_pair_of_cutoffs_beats_youdens(spread):
    laws, grid = (stats.norm(0), stats.norm(1, spread), stats.norm(2.5)), np.linspace(-4, 8, 1201)
    f0, f1, f2 = (law.cdf(grid) for law in laws)
    indices = np.triu((f0 - f1)[:, None] + f1 - f2)
    model = rb.model_surface(*laws)
    best = model.youden()
    assert 0 <= best.index - indices.max() + 1e-12 < 1e-4
    assert model.height(*best.rates[::2]) == pytest.approx(best.rates[1], abs=1e-9)


def test_a_model_names_the_class_that_is_wrong():
    with pytest.raises(TypeError, match="^last must be a continuous"):
        rb.model_surface(stats.norm(), stats.norm(), stats.poisson(3))
    with pytest.raises(ValueError, match="^middle has arrays"):
        rb.model_surface(stats.norm(), stats.norm([1, 2]), stats.norm())


@pytest.mark.parametrize(
    "name", ["alzheimer-global_factor", "alzheimer-digit_span_forward", "ovarian-ca125"]
)
def test_the_trinormal_volume_and_its_variance_agree_with_r(name):
    fitted = rb.fit(staged(*name.split("-")), "normal")
    r = further_values(f"{name}-trinormal")["divisor_n"]
    found = [fitted.volume, fitted.standard_error**2]
    assert found == pytest.approx([r["vus"], r["variance"]], abs=1e-6)


@pytest.mark.parametrize("family", [name for name in POPULATIONS if name != "box_cox"])
def test_every_family_is_fitted_class_by_class_and_has_an_interval(family):
    first, second = POPULATIONS[family]
    surface = sample((first, second, second), 400)
    fitted = rb.fit(surface, family)
    outer = rb.fit(surface.curves[2], family)
    laws = outer.negative, rb.fit(surface.curves[1], family).negative, outer.positive
    assert fitted.volume == pytest.approx(by_scipy(*laws), abs=1e-7)
    low, high = fitted.confidence_interval(0.999, n_resamples=1999)
    assert low < rb.model_surface(first, second, second).volume < high
    assert 0.3 < (high - low) / np.ptp([*surface.confidence_interval(0.999)]) < 1.2


def test_pivots_and_the_delta_method_meet_in_a_large_study():
    fitted = rb.fit(sample([stats.lognorm(1, scale=k) for k in (1, 3, 9)], 2000), "lognormal")
    pivot, delta = fitted.confidence_interval(), fitted.confidence_interval(method="delta")
    assert pivot.method == "pivot"
    assert list(pivot) == pytest.approx(list(delta), abs=0.2 * fitted.standard_error)


def test_paired_fits_have_the_correlation_that_the_jackknife_finds():
    rng, labels = np.random.default_rng(2), np.repeat(ORDER, 40)
    noise = np.array([[1, 0], [0.8, 0.6]]) @ rng.standard_normal((2, 120))
    scores = noise + labels

    def fits(rows):
        return [rb.fit(rb.surface(labels[rows], s[rows], order=ORDER), "normal") for s in scores]

    left_out = [[f.volume for f in fits(np.arange(120) != row)] for row in range(120)]
    a, b = fits(slice(None))
    errors = a.standard_error, b.standard_error, rb.compare(a, b, paired=True).standard_error
    correlation = (errors[0] ** 2 + errors[1] ** 2 - errors[2] ** 2) / (2 * errors[0] * errors[1])
    assert correlation == pytest.approx(np.corrcoef(left_out, rowvar=False)[0, 1], abs=0.01)


def test_a_fit_counts_weights():
    labels, scores = np.repeat(ORDER, 3), np.array([1, 2, 4, 2, 5, 6, 4, 7, 9])
    counts = np.array([3, 1, 2, 0, 4, 2, 1, 5, 2])
    weighted = rb.fit(rb.surface(labels, scores, order=ORDER, sample_weight=counts), "normal")
    plain = rb.fit(rb.surface(labels.repeat(counts), scores.repeat(counts), order=ORDER), "normal")
    assert weighted.standard_error == pytest.approx(plain.standard_error)
    assert list(weighted.confidence_interval()) == pytest.approx([*plain.confidence_interval()])


def test_a_fits_summary_tests_each_class():
    laws = stats.norm(0), stats.norm(1), stats.lognorm(1.5, 2)
    surface = sample(laws, 60)
    table = rb.fit(surface, "normal").summary()["value"]
    assert [table[f"goodness of fit p, class {k}"] < 0.01 for k in ORDER] == [False, False, True]
    assert table["empirical volume"] == surface.volume


def test_fits_refuse_what_they_cannot_honour():
    labels, scores = np.repeat(["a", "b", "c"], 4), np.array([1, 2, 3, 5] * 3) + np.arange(12)

    def fit(family, scores=scores, **options):
        return rb.fit(rb.surface(labels, scores, order=list("abc"), **options), family)

    clustered, apart = fit("normal", cluster=np.arange(12) // 2), scores + 99 * (np.arange(12) // 4)
    for call, message in [
        (lambda: fit("box_cox"), "exactly two groups"),
        (lambda: fit("gamma", np.append(scores[:-1], -1)), "fitted to class 'c'"),
        (lambda: fit("normal", pd.Categorical(list("xyzx" * 3), ordered=True)), "categories"),
        (lambda: fit("normal", sample_weight=[1.5] * 12), "whole numbers"),
        (lambda: fit("pareto").standard_error, "cannot cover an edge"),
        (lambda: fit("normal", apart).standard_error, "fails near 0 and 1"),
        (lambda: fit("gamma").confidence_interval(method="pivot"), "must be one of 'delta'"),
        (clustered.confidence_interval, "ignore the clusters"),
        (lambda: clustered.standard_error, "ignore the clusters"),
    ]:
        with pytest.raises(ValueError, match=message):
            call()
    with pytest.raises(TypeError, match="one family for all three"):
        rb.fit(rb.surface(labels, scores, order=list("abc")), negative="normal", positive="gamma")


def test_the_figures_lines_lie_on_the_surface_and_its_labels_stay_text():
    model = rb.model_surface(stats.norm(0), stats.norm(1, 2), stats.norm(3))
    ax = rb.plot.surface(model)
    assert len(ax.lines) == 21
    for first, last, middle in (line.get_data_3d() for line in ax.lines):
        assert model.height(first, last) == pytest.approx(middle, abs=1e-3)
    names = ["$a", r"$\b$", "c"]
    ax = rb.plot.surface(rb.surface(names * 2, [1, 2, 3, 3, 2, 4], order=names))
    ax.figure.canvas.draw()
    assert ax.get_zlabel().endswith(names[1])
    with pytest.raises(ValueError, match="projection='3d'"):
        rb.plot.surface(model, ax=plt.subplots()[1])
    plt.close("all")


def test_rates_of_unequal_lengths_are_named():
    with pytest.raises(ValueError, match="first has 2, last has 3"):
        rb.model_surface(*[stats.uniform()] * 3).height([0.1, 0.2], [0.1, 0.2, 0.3])
