import numpy as np
import pandas as pd
import polars as pl
import pytest

import rocbook as rb

from ..support import further_values

PSA = rb.datasets.load("psa").assign(marker=lambda d: np.log(d["total_psa"]))
LAST = PSA.query("last_before == 1")


def adjusted(covariates, data=LAST, **options):
    return rb.adjusted_roc(data["cancer"], data["marker"], covariates=covariates, **options)


@pytest.mark.parametrize("errors", ["normal", "empirical"])
@pytest.mark.parametrize("rows, data", [("last", LAST), ("all", PSA)], ids=["last", "all"])
def test_against_rocnreg(rows, data, errors):
    r = further_values(f"psa-{rows}-adjusted-{errors}")
    curve = adjusted(data[["age"]], data, errors=errors)
    partial = curve.partial_auc(fpr=(0, 0.2)) / 0.2
    assert curve.auc == pytest.approx(r["adjusted_auc"], abs=1e-9)
    assert curve.tpr(r["fpr"]) == pytest.approx(r["tpr"], abs=1e-9)
    assert partial == pytest.approx(r["partial_area_to_fpr_0.2_divided_by_0.2"], abs=1e-9)


def test_the_interval_is_near_rocnreg_s_bootstrap():
    expected = further_values("psa-last-bootstrap")["adjusted_auc_interval"]
    assert list(adjusted(LAST[["age"]]).confidence_interval()) == pytest.approx(expected, abs=0.02)


@pytest.mark.parametrize("errors", ["normal", "empirical"])
def test_the_error_allows_for_a_regression_that_must_extrapolate(errors):
    rng, y = np.random.default_rng(1), np.repeat([0, 1], 100)

    def curve():
        x = rng.normal(size=200) + 2 * y
        return rb.adjusted_roc(y, x + y + rng.normal(size=200), covariates=x, errors=errors)

    areas, claimed = np.transpose(
        [(c.auc, c.standard_error) for c in (curve() for _ in range(400))]
    )
    assert np.sqrt(np.mean(claimed**2)) == pytest.approx(areas.std(), rel=0.12)


def test_any_container_unit_or_coding_of_the_covariates_gives_one_curve():
    age, is_odd = LAST["age"], LAST["id"] % 2 == 1
    words = pd.Series(np.where(is_odd, "Odd", " even"), LAST.index).mask(LAST["id"] == 1, "ODD")
    tables = [
        {"age": 1e9 + 3e7 * age, "parity": words},
        pd.DataFrame({"age": age, "parity": (7 * is_odd).astype("category")}),
        pl.DataFrame({"age": age.to_numpy(), "parity": is_odd.to_numpy()}),
        np.column_stack([age, is_odd]),
    ]
    first, *others = ([c.auc, c.standard_error] for c in map(adjusted, tables))
    assert others == [pytest.approx(first)] * 3


@pytest.mark.parametrize("direction, sign", [("higher", 1), ("lower", -1)])
def test_each_subject_s_own_threshold_gives_the_curve_s_rates(direction, sign):
    data = LAST.assign(marker=sign * LAST["marker"], site=np.resize(["a", "b", "c"], len(LAST)))
    curve = adjusted(data[["age", "site"]], data, direction=direction)
    limits = curve.threshold(0.1, age=data["age"], site=data["site"])
    rates = (sign * (data["marker"] - limits) >= -1e-9).groupby(data["cancer"]).mean()
    point = curve.at(fpr=0.1)
    assert list(rates) == pytest.approx([point.fpr, point.tpr])
    assert point.threshold == curve.youden().threshold == "depends on age, site"


@pytest.mark.parametrize(
    "covariates, message",
    [
        ({"age": LAST["age"], "months": 12 * LAST["age"]}, "'months' is constant or follows"),
        ({"site": np.where(LAST["cancer"], "b", "a")}, "'site: b' is constant"),
        ({"id": LAST["id"].astype("category")}, "139 coefficients"),
        ({"age": LAST["age"].astype(str).str.replace(".", ",")}, "decimal commas"),
        (
            {"age": LAST["age"].astype(object).mask(LAST["id"] == 1, "old")},
            "'old'.*categorical type",
        ),
        ({"age": LAST["age"].mask(LAST["id"] == 1, np.inf)}, "infinite"),
        ({"age": LAST["age"][::-1]}, "different pandas indexes"),
        ({"age": [1, 2]}, "lengths differ"),
        (LAST[["marker"]], "no residuals"),
    ],
)
def test_refusals(covariates, message):
    with pytest.raises(ValueError, match=message):
        adjusted(covariates)


def test_a_threshold_needs_the_covariates():
    curve = adjusted(LAST["age"])
    with pytest.raises(rb.NoAnswerError, match="depends on age"):
        curve.at(1.4)
    with pytest.raises(TypeError, match=r"each covariate, \['age'\]"):
        curve.threshold(0.1, Age=60)


def test_tied_residuals_are_one_step_of_the_curve():
    data = LAST.assign(marker=LAST["marker"].round(), site=np.resize(["a", "b"], len(LAST)))
    table = data.groupby(["cancer", "marker", "site"]).size().reset_index(name="n")
    counted = adjusted(table[["site"]], table, errors="normal", sample_weight=table["n"])
    expected = pytest.approx(counted.average_precision())
    assert adjusted(data[["site"]], data, errors="normal").average_precision() == expected


def test_bands_of_age_need_a_categorical_type_whose_order_is_kept():
    bands = pd.cut(LAST["age"], [0, 60, 65, 99], labels=["<60", "60-65", ">65"])
    assert adjusted(bands).design.names == ["intercept", "age: 60-65", "age: >65"]
    with pytest.raises(ValueError, match="categorical type"):
        adjusted(bands.astype(str))
    with pytest.raises(TypeError, match="not their names"):
        adjusted(["age"])


def test_the_report_keeps_polars_categories():
    sites = pl.Series(np.resize(["0", "1", "2"], len(LAST)), dtype=pl.Categorical)
    columns = {name: LAST[name].to_numpy() for name in ("cancer", "marker")}
    data = pl.DataFrame(columns | {"site": sites})
    report = rb.report(data, label="cancer", scores="marker", covariates="site")
    assert f"{adjusted(data[['site']], data).auc:.3f}" in report.results
    grade = pl.Series(["2", "1", "1", "1"] * 3, dtype=pl.Enum(["2", "1"]))
    report = rb.report(pl.DataFrame({"y": [0, 0, 1, 1] * 3, "s": grade}), label="y", scores="s")
    assert "0.750" in report.results


def test_rates_and_covariates_of_unequal_lengths_are_named():
    curve = rb.adjusted_roc([0, 0, 0, 0, 1], [1, 3, 2, 5, 4], covariates={"age": [1, 2, 3, 4, 5]})
    with pytest.raises(ValueError, match="fpr has 2, a covariate has 3"):
        curve.threshold(fpr=[0.1, 0.2], age=[1, 2, 3])


def test_ratings_are_refused_where_a_covariate_would_decide_their_ties():
    rng = np.random.default_rng(0)
    y, (noise, age) = np.arange(1000) % 2, rng.normal(size=(2, 1000))
    grades = np.digitize(y + noise, [0, 1])
    with pytest.raises(rb.NoAnswerError, match="tied in .* of pairs"):
        rb.adjusted_roc(y, grades, covariates=age + y)
    matched = rb.adjusted_roc(y, grades, covariates=age)
    assert matched.auc == pytest.approx(rb.roc(y, grades).auc, abs=matched.standard_error)
    rounded = rb.adjusted_roc(y, np.round(age + 2 * y + noise), covariates=age + y)
    assert rounded.auc == pytest.approx(0.75, abs=2 * rounded.standard_error)
