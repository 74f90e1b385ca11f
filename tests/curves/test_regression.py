"""Covariate-specific curves, against R, scipy's optimiser, the plain fit and their invariances."""

import numpy as np
import pandas as pd
import pytest
from scipy import optimize, special, stats

import rocbook as rb
from tests.support import further_values

FAMILIES = ("normal", "lognormal", "exponential", "weibull")
PSA = rb.datasets.load("psa")
LAST = PSA[PSA["last_before"] == 1]


def of_psa(table=LAST, family="lognormal", covariates=("age",), score="total_psa", **options):
    columns = table[list(covariates)]
    return rb.regress(table["cancer"], table[score], covariates=columns, family=family, **options)


def made_up(size=60, seed=0):
    rng = np.random.default_rng(seed)
    table = pd.DataFrame({"cancer": np.arange(size) % 2, "age": rng.normal(60, 8, size)})
    table["site"] = np.array(["north", "south", "west"])[np.arange(size) % 3]
    location = table["cancer"] + 0.03 * table["age"] + 0.3 * (table["site"] == "west")
    return table.assign(total_psa=np.exp(location) * rng.weibull(1.5, size))


@pytest.mark.parametrize(
    ("name", "table"), [("psa-last-specific", LAST), ("psa-all-specific", PSA)]
)
def test_rocnreg_differs_only_in_its_divisor(name, table):
    r, model = further_values(name), of_psa(table)
    curves, stretch = model.given(**r["at"]), []
    for group, sigma in zip(("negative", "positive"), model.sigma, strict=True):
        assert model.coefficients.loc[group, "estimate"].tolist() == pytest.approx(
            r[f"coef_{group}"]
        )
        stretch.append(np.sqrt(r[f"n_{group}"] / (r[f"n_{group}"] - 2)))
        assert sigma * stretch[-1] == pytest.approx(r[f"sigma_{group}"], abs=1e-9)
    negative, positive = (
        stats.lognorm(sigma * factor, scale=law.median())
        for sigma, factor, law in zip(
            model.sigma, stretch, (curves.negative, curves.positive), strict=True
        )
    )
    theirs = rb.model_roc(negative=negative, positive=positive)
    assert theirs.auc == pytest.approx(r["auc"], abs=1e-9)
    assert theirs.tpr(r["fpr"]) == pytest.approx(np.array(r["tpr"]), abs=1e-9)


def test_intervals_are_near_those_of_rocnreg():
    r = further_values("psa-last-bootstrap")
    found = np.transpose(list(of_psa().given(**r["at"]).confidence_interval()))
    assert found == pytest.approx(np.array(r["specific_auc_interval"]), abs=0.02)


@pytest.mark.parametrize("direction", ["higher", "lower"])
@pytest.mark.parametrize("family", FAMILIES)
def test_no_covariate_gives_the_plain_fit(family, direction):
    y, score = LAST["cancer"], LAST["total_psa"]
    plain = rb.fit(rb.roc(y, score, direction=direction), family)
    curve = rb.regress(y, score, covariates={}, family=family, direction=direction).given()
    assert curve.auc == pytest.approx(plain.auc, abs=1e-7)
    assert curve.at(fpr=0.1).threshold == pytest.approx(plain.at(fpr=0.1).threshold, rel=1e-6)
    limits = list(curve.confidence_interval())
    assert limits == pytest.approx(list(plain.confidence_interval()), abs=0.01)


@pytest.mark.parametrize("family", ["exponential", "weibull"])
def test_the_fit_maximises_scipys_likelihood(family):
    table = made_up()
    model, rows = of_psa(table, family, ["age", "site"]), table[table["cancer"] == 1]
    matrix = np.column_stack(
        [np.ones(len(rows)), rows["age"] - 60, rows["site"] == "south", rows["site"] == "west"]
    )

    def law(x, at):
        return stats.weibull_min(np.exp(x[4] * (family == "weibull")), scale=np.exp(at @ x[:4]))

    best = optimize.minimize(
        lambda x: -law(x, matrix).logpdf(rows["total_psa"]).sum(), [2, 0, 0, 0, 0]
    )
    ours = model.given(age=70, site="west").positive
    assert ours.ppf([0.1, 0.9]) == pytest.approx(law(best.x, [1, 10, 0, 1]).ppf([0.1, 0.9]), 1e-4)


def test_standard_errors_and_tests_are_those_of_least_squares():
    model = of_psa()
    lines = [stats.linregress(g["age"], np.log(g["total_psa"])) for _, g in LAST.groupby("cancer")]
    found = model.coefficients.loc[("negative", "age")].tolist()
    assert found == pytest.approx([lines[0].slope, lines[0].stderr, lines[0].pvalue])
    t = (lines[1].slope - lines[0].slope) / np.hypot(lines[0].stderr, lines[1].stderr)
    assert model.tests.loc["age"].tolist() == pytest.approx([t**2, 1, 66, 2 * stats.t.sf(t, 66)])


def test_the_test_of_a_category_does_not_depend_on_its_baseline():
    table = made_up()
    renamed = table.assign(site=table["site"].replace("north", "zenith"))
    first, second = (of_psa(t, "weibull", ["age", "site"]).tests for t in (table, renamed))
    assert first["freedom"].tolist() == [1, 2]
    assert first.to_numpy() == pytest.approx(second.to_numpy())


def test_clustered_errors_are_those_of_leaving_each_man_out():
    rows = PSA[PSA["cancer"] == 0]

    def slope(part):
        return np.polyfit(part["age"], np.log(part["total_psa"]), 1)[0]

    changes = [slope(rows[rows["id"] != man]) - slope(rows) for man in rows["id"].unique()]
    found = of_psa(PSA, cluster=PSA["id"]).coefficients.loc[("negative", "age"), "standard_error"]
    assert found == pytest.approx(np.linalg.norm(changes), rel=1e-3)


@pytest.mark.parametrize("family", FAMILIES)
def test_both_standard_errors_match_the_spread_of_simulated_areas(family):
    rng, y = np.random.default_rng(1), np.repeat([0, 1], 400)
    age = rng.normal(size=800)

    def curve(**options):
        noise = rng.normal(size=800) if "normal" in family else np.log(rng.exponential(size=800))
        score = 1.5 * y + age + noise
        score = score if family == "normal" else np.exp(score)
        return rb.regress(y, score, covariates={"age": age}, family=family, **options).given(
            age=0.5
        )

    spread = np.std([curve().auc for _ in range(200)])  # good to 5%
    for options in ({}, {"cluster": np.arange(800)}):
        errors = [curve(**options).standard_error for _ in range(10)]
        assert np.mean(errors) == pytest.approx(spread, rel=0.15)


def test_copies_within_a_cluster_add_no_precision():
    copies = pd.concat([LAST] * 4, ignore_index=True)
    once, often = (of_psa(t, cluster=t["id"]).given(age=60) for t in (LAST, copies))
    assert list(often.confidence_interval()) == pytest.approx(list(once.confidence_interval()))
    assert of_psa(copies).given(age=60).standard_error < 0.6 * often.standard_error


def test_the_sandwich_corrects_the_spread_as_the_exact_pivots_do():
    score, *columns = np.random.default_rng(0).normal(size=(6, 120))
    table = dict(zip("abcde", columns, strict=True))
    model = rb.regress(np.arange(120) % 2, score, covariates=table)
    curve = model.given(**dict.fromkeys(table, 0))
    exact = np.sqrt(60 / stats.chi2.median(54))  # 6% above the estimate
    for method in ("pivot", "sandwich"):
        middle = curve.confidence_interval(
            0.02, method=method, statistic=lambda c: c.negative.std()
        ).high
        assert middle / model.sigma[0] == pytest.approx(exact, abs=0.02)


def test_pivots_give_students_interval_for_a_mean():
    rows = LAST[LAST["cancer"] == 0].head(6)
    curve = of_psa(pd.concat([rows, LAST[LAST["cancer"] == 1]]), "normal").given(age=0)
    line = stats.linregress(rows["age"], rows["total_psa"])
    found = curve.confidence_interval(
        statistic=lambda c: c.at(fpr=0.5).threshold, n_resamples=40_000
    )
    ratios = (np.array(list(found)) - line.intercept) / line.intercept_stderr
    assert ratios == pytest.approx(stats.t.interval(0.95, 4), abs=0.12)


def test_pivots_give_the_exact_interval_for_exponential_categories():
    table = made_up(24)
    rows = table[table["site"] == "west"].groupby("cancer")["total_psa"].mean()
    exact = special.expit(np.log(rows[1] / rows[0] * np.array(stats.f.interval(0.95, 8, 8))))
    curve = of_psa(table, "exponential", ["site"]).given(site="west")
    assert list(curve.confidence_interval(n_resamples=20_000)) == pytest.approx(exact, abs=0.012)


@pytest.mark.parametrize("method", ["pivot", "sandwich"])
@pytest.mark.parametrize("family", FAMILIES)
def test_weights_order_and_units_change_nothing(family, method):
    table = made_up(40).assign(count=np.arange(40) % 3)
    weighted = of_psa(table, family, sample_weight=table["count"]).given(age=65)
    long = table.loc[table.index.repeat(table["count"])].sample(frac=1, random_state=0)
    long = long.assign(age=1e9 + 1e4 * long["age"], total_psa=1e-20 * long["total_psa"])
    repeated = of_psa(long, family).given(age=1e9 + 65e4)
    first, second = (
        [c.auc, c.standard_error, *c.confidence_interval(method=method, n_resamples=200)]
        for c in (weighted, repeated)
    )
    assert first == pytest.approx(second, abs=1e-6)


@pytest.mark.parametrize("family", ["lognormal", "weibull"])
def test_a_batch_gives_what_each_curve_gives_alone(family):
    model = of_psa(made_up(), family, ["age", "site"])
    batch = model.given(age=[[50], [70]], site=["north", "south", "west"])
    alone = model.given(age=70, site="south")

    def results(c):
        band = c.confidence_band(fpr=[0.1], n_resamples=100, simultaneous=True)
        limits = c.confidence_interval(n_resamples=100)
        return [c.auc, c.standard_error, c.youden().threshold, *limits, band.low[..., 0]]

    assert batch.shape == (2, 3)
    assert np.array(results(batch))[:, 1, 1] == pytest.approx(np.array(results(alone)))
    assert repr(list(batch)[4]) == repr(alone)


def test_summary_and_plot():
    curves = of_psa(PSA, cluster=PSA["id"]).given(age=[60, 80])
    table = curves.summary()
    assert table.loc["AUC"].tolist() == pytest.approx(curves.auc)
    assert table.loc["extrapolated"].tolist() == [False, True]
    assert table.loc[["clusters", "interval method"], 0].tolist() == [141, "sandwich"]
    line = rb.plot.roc(*curves).lines[-1]
    assert np.trapezoid(line.get_ydata(), line.get_xdata()) == pytest.approx(
        curves.auc[1], abs=1e-3
    )


def test_two_curves_of_one_regression_keep_their_correlation():
    model = of_psa(PSA, covariates=["age", "years_from_diagnosis"], cluster=PSA["id"])
    early, late = model.given(age=65, years_from_diagnosis=[-3, -2.9])
    result = rb.compare(late, early, paired=True)
    assert result.standard_error < 0.1 * early.standard_error
    assert result.pvalue < 0.01 and model.tests.loc["years_from_diagnosis", "pvalue"] < 0.01


def test_two_curves_of_one_regression_are_not_compared_as_independent():
    with pytest.raises(ValueError, match="paired=True"):
        rb.compare(*of_psa().given(age=[55, 75]), paired=False)


def test_two_markers_are_paired_by_subject():
    noise = np.random.default_rng(0).normal(0, 0.05, len(LAST))
    twin = LAST.assign(total_psa=LAST["total_psa"] * np.exp(noise)).iloc[::-1].copy()
    twin.iloc[0, twin.columns.get_loc("age")] = np.nan
    a, b = of_psa().given(age=60), of_psa(twin, nan_policy="omit").given(age=60)
    paired, apart = (rb.compare(a, b, paired=flag) for flag in (True, False))
    assert paired.n_subjects == len(LAST) - 1
    assert paired.standard_error < 0.1 * apart.standard_error
    assert apart.standard_error == pytest.approx(np.hypot(a.standard_error, b.standard_error), 0.15)
    with pytest.raises(ValueError, match="only with another such curve"):
        rb.compare(rb.roc(LAST["cancer"], LAST["total_psa"]), a, paired=True)


def test_messy_columns():
    table = made_up()
    y = table["cancer"].map({0: "Well", 1: " ill"})
    columns = {"age": table["age"].astype("Float64"), "site": table["site"].astype("category")}
    messy = rb.regress(y, table["total_psa"].map(repr), covariates=columns, pos_label="ill")
    clean = of_psa(table, "normal", ["age", "site"])
    assert messy.given(age=55, site="west").auc == pytest.approx(
        clean.given(age=55, site="west").auc
    )


def test_the_exponential_allows_zeros_unless_a_category_has_nothing_else():
    table = made_up()
    table.loc[0, "total_psa"] = 0
    north = table[(table["site"] == "north") & (table["cancer"] == 0)]
    fitted = of_psa(table, "exponential", ["site"]).given(site="north").negative
    assert fitted.mean() == pytest.approx(north["total_psa"].mean())
    table.loc[north.index, "total_psa"] = 0
    with pytest.raises(rb.NoAnswerError, match="no maximum"):
        of_psa(table, "exponential", ["site"])


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda: of_psa(family="gamma"), "family must be one of"),
        (lambda: of_psa(PSA, score="free_ratio"), "zero or negative score"),
        (lambda: of_psa(score="age", family="normal"), "give its scores exactly"),
        (lambda: of_psa(LAST.assign(age=LAST["cancer"])), "negative"),
        (lambda: of_psa(sample_weight=np.full(len(LAST), 1.5)), "whole numbers"),
        (lambda: of_psa(LAST.assign(total_psa=pd.qcut(LAST["total_psa"], 4))), "not categories"),
        (lambda: of_psa(LAST.assign(age="old")), "only one category"),
        (lambda: of_psa().given(), "age"),
        (lambda: of_psa().given(age=np.inf), "finite values"),
        (lambda: of_psa().given(age=60).confidence_interval(method="logit"), "'pivot', 'sandwich'"),
        (lambda: of_psa(cluster=LAST["id"] % 2).tests, "has 2 clusters"),
        (
            lambda: (
                of_psa(PSA, cluster=PSA["id"]).given(age=60).confidence_interval(method="pivot")
            ),
            "ignore the clusters",
        ),
        (
            lambda: of_psa(PSA.assign(age=PSA["id"].isin([1, 3]) * 1.0), cluster=PSA["id"]).tests,
            "one cluster or subject alone",
        ),
    ],
)
def test_refusals(call, message):
    with pytest.raises((ValueError, TypeError), match=message):
        call()


def test_a_specific_curve_has_the_table_of_a_cutoff():
    curve = of_psa().given(age=60)
    limits = curve.confidence_interval(statistic=lambda c: c.at(4).tpr)
    row = curve.accuracy(4).loc["sensitivity"].tolist()
    assert row == [pytest.approx(curve.positive.sf(4)), *limits, "pivot"]


def test_a_dominant_cluster_costs_degrees_of_freedom():
    table = made_up(120)
    ids = np.minimum(table.index // 2, 30)  # in each group, 30 clusters of one and one of 30
    assert of_psa(table, cluster=ids).tests["residual_freedom"].item() == round(60**2 / 930 - 1)
