"""Reader studies, against R, brute force and simulation."""

from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from scipy import special, stats

import rocbook as rb
from rocbook.data.group import Group
from rocbook.studies.reader_panel import analyse
from tests.support import further_values

IDS = ["reader", "modality", "case"]
MRI = rb.datasets.load("van_dyke")


def study_of(table, **options):
    return rb.readers(table["truth"], table["rating"], **table[IDS], **options)


def close(found, expected):
    np.testing.assert_allclose(np.array(found, float), expected, rtol=1e-8, atol=1e-11)


def roe_metz(rng, separations, n_readers, sizes, count=1):
    """Each group's ratings, with the axes reader, modality, study and case."""
    r, t = n_readers, len(separations)
    terms = [(0.3, (1, 1)), (0.3, (1, t)), (0.2, (r, 1)), (0.2, (r, t))]
    return [
        np.reshape(centre, (-1, 1, 1))
        + sum(rng.normal(0, 0.03**0.5, (r, k, count, 1)) for k in (1, t))
        + sum(rng.normal(0, v**0.5, (*axes, count, size)) for v, axes in terms)
        for centre, size in zip((0, separations), sizes, strict=True)
    ]


def table_of(groups):
    ratings = np.concatenate(groups, axis=-1)[:, :, 0]
    table = pd.DataFrame(dict(zip(IDS, np.indices(ratings.shape).reshape(3, -1), strict=True)))
    return table.assign(rating=ratings.ravel(), truth=table["case"] >= groups[0].shape[-1])


@pytest.mark.parametrize("name", ["van_dyke", "franken"])
@pytest.mark.parametrize("covariance", ["DeLong", "jackknife"])
def test_agrees_with_mrmcaov(name, covariance):
    table, r = rb.datasets.load(name), further_values(f"{name}-or-{covariance}")
    study = study_of(table, covariance=covariance.lower())
    close(study.areas, r["auc_modality_by_reader"])
    close(study.components[list(r["components"])], list(r["components"].values()))
    found = study.statistic, *study.degrees_of_freedom, study.pvalue
    close(found, [r["test"][key] for key in ("F", "df1", "df2", "p")])
    keys = "estimate", "lower", "upper", "se", "df", "p", "p"
    close(study.differences.loc[1, 2], [r["differences"][key] for key in keys])
    means = study.means[["estimate", "standard_error", "degrees_of_freedom"]]
    close(means.T, [r["modalities"][key] for key in ("estimate", "se", "df")])

    fixed, r = (
        study_of(table, covariance=covariance.lower(), random_readers=False),
        r["fixed_readers"],
    )
    close([fixed.statistic, fixed.pvalue], [r["test"]["chi2"], r["test"]["p"]])
    close(fixed.differences.iloc[0, :4], [r["differences"][key] for key in keys[:4]])
    assert fixed.degrees_of_freedom == (1, np.inf)


def test_a_mean_area_has_a_t_interval_on_the_logit_scale():
    r = further_values("van_dyke-or-DeLong")["modalities"]
    area, error = np.array(r["estimate"]), np.array(r["se"])
    limits = stats.t.interval(0.9, r["df"], special.logit(area), error / (area * (1 - area)))
    close(study_of(MRI, level=0.9).means[["low", "high"]].T, special.expit(limits))


@pytest.mark.parametrize("seed", range(3))
def test_three_modalities_against_a_literal_jackknife_and_analysis_of_variance(seed):
    t, r, sizes = 3, 4, (9, 7)
    groups = [np.round(g) for g in roe_metz(np.random.default_rng(seed), [1, 1.5, 0.5], r, sizes)]
    marks = (1 + np.sign(groups[1][:, :, 0, None, :] - groups[0][:, :, 0, :, None])) / 2
    left_out = [
        np.delete(marks, k, axis).mean(axis=(2, 3)).ravel()
        for axis, size in zip((2, 3), sizes, strict=True)
        for k in range(size)
    ]
    matrix = (sum(sizes) - 1) * np.cov(np.transpose(left_out), bias=True)
    reader, modality = (np.equal.outer(i, i) for i in np.indices((r, t)).reshape(2, -1))
    kinds = [a & b for a in (reader, ~reader) for b in (modality, ~modality)]
    error, cov1, cov2, cov3 = (matrix[kind].mean() for kind in kinds)
    areas = marks.mean(axis=(2, 3))
    residuals = areas - areas.mean(axis=0) - areas.mean(axis=1, keepdims=True) + areas.mean()
    between, interaction = r * areas.mean(axis=0).var(ddof=1), np.sum(residuals**2) / 6
    denominator = interaction + r * max(cov2 - cov3, 0)
    f, freedom = between / denominator, 6 * (denominator / interaction) ** 2

    table = table_of(groups)
    study = study_of(table, covariance="jackknife")
    close([study.statistic, *study.degrees_of_freedom], [f, 2, freedom])
    close(study.pvalue, stats.f.sf(f, 2, freedom))
    close(study.components.iloc[2:], [error, cov1, cov2, cov3])
    fixed = study_of(table, covariance="jackknife", random_readers=False)
    close(fixed.pvalue, stats.chi2.sf(2 * between / (error - cov1 + (r - 1) * (cov2 - cov3)), 2))
    for pair in combinations(range(t), 2):
        alone = study_of(table[table["modality"].isin(pair)], covariance="jackknife")
        close(study.differences.loc[pair].iloc[:-1], alone.differences.iloc[0, :-1])
    close(study.differences["holm"].min(), min(3 * study.differences["pvalue"].min(), 1))


def test_one_fixed_reader_is_a_paired_comparison_of_two_curves():
    rows = MRI.query("reader == 2").set_index("case", drop=False).rename_axis(None)
    curves = [rb.roc(part["truth"], part["rating"]) for _, part in rows.groupby("modality")]
    study = study_of(rows, random_readers=False)
    close(study.pvalue, rb.compare(*curves, paired=True, method="delong").pvalue)
    close(study.means[["low", "high"]], [list(curve.confidence_interval()) for curve in curves])


def test_one_modality_has_a_mean_and_no_test():
    rows = MRI.query("modality == 2")
    study = rb.readers(rows["truth"], rows["rating"], **rows[["reader", "case"]])
    close(study.means.iloc[0], study_of(MRI).means.loc[2])
    assert study.differences.empty and np.isnan(study.pvalue) and "F(" not in repr(study)
    with pytest.raises(rb.NoAnswerError, match="two modalities"):
        study.sample_size(0.05, n_readers=5)


def test_order_spelling_direction_and_each_readers_scale_do_not_matter():
    messy = MRI.sample(frac=1, random_state=0)
    messy = messy.assign(
        truth=messy["truth"].map({0: "sound", 1: "Torn "}),
        rating=(-(messy["rating"] ** messy["reader"])).astype(str),
        reader=messy["reader"].map("Dr {} ".format),
        modality=pd.Categorical(messy["modality"].map({1: "cine", 2: "spin-echo"})),
        case=messy["case"] * 1.5,
    )
    study, tidy = study_of(messy, pos_label="torn", direction="lower"), study_of(MRI)
    close(study.pvalue, tidy.pvalue)
    close(study.areas.loc[["cine", "spin-echo"], [f"Dr {k}" for k in range(1, 6)]], tidy.areas)
    assert "cine minus spin-echo: -0.0438" in repr(study)


@pytest.mark.parametrize("column", [None, "rating", "truth", *IDS])
def test_a_missing_reading_is_refused_or_costs_its_case(column):
    lost = MRI.eval("reader == 3 and modality == 2 and case == 7")
    table = MRI[~lost] if column is None else MRI.assign(**{column: MRI[column].mask(lost)})
    with pytest.raises(ValueError, match="missing.*nan_policy='omit'"):
        study_of(table)
    study = study_of(table, nan_policy="omit")
    close(study.differences, study_of(MRI.query("case != 7")).differences)
    assert study.cases_omitted == 1 and "1 incomplete omitted" in repr(study)


OMIT = {"nan_policy": "omit"}


@pytest.mark.parametrize(
    ("table", "options", "message"),
    [
        (MRI.drop(index=6), {}, r"\(1, 1, 7\).*fully crossed"),
        (pd.concat([MRI, MRI[:1]]), {}, r"more than once.*\(1, 1, 1\)"),
        (MRI.assign(truth=MRI["truth"].mask(MRI.index == 2, 1)), {}, "truth differs.*case 3"),
        (MRI.query("(reader < 3) == (case % 2 == 0)"), OMIT, "split-plot"),
        (MRI.assign(rating=MRI["rating"].mask(MRI["modality"] == 2)), OMIT, "No case is complete"),
        (MRI.assign(reader=MRI.index, modality=MRI.index), {}, "which column is which"),
        (MRI.query("reader == 1"), {}, "random_readers=False"),
        (MRI.query("truth == 1 or case == 1"), {}, "negative group has 1"),
        (MRI.assign(rating=MRI["truth"]), {}, "variance of zero"),
        (MRI.assign(rating=MRI["case"] % 5), {}, "variance of zero"),
        (MRI.assign(reader=MRI["reader"].map(dict(enumerate("-aAbcd")))), {}, "reader holds"),
        (MRI, {"covariance": "bootstrap"}, "covariance must be"),
        (MRI, {"level": 95}, "fraction"),
    ],
)
def test_refusals(table, options, message):
    with pytest.raises(ValueError, match=message):
        study_of(table, **options)


def test_columns_must_line_up():
    with pytest.raises(ValueError, match="different pandas indexes"):
        rb.readers(MRI["truth"], MRI["rating"], **MRI[IDS][::-1])
    with pytest.raises(ValueError, match="lengths differ"):
        rb.readers(MRI["truth"], MRI["rating"], **MRI[IDS][1:])


def test_a_mean_area_allows_for_a_kind_of_case_that_the_sample_missed():
    # Readers err independently, and 5% of positives fool them all: many samples hold none.
    rng, shape = np.random.default_rng(0), (8, 1, 1000)
    negative, positive = rng.normal(0, 1, (*shape, 60)), rng.normal(2.2, 1, (*shape, 25))
    positive -= 100 * (rng.random((1000, 25)) < 0.05)
    modalities = analyse((Group(negative), Group(positive)), is_random=False)[1]
    low, high = modalities.area((60, 25)).limits(0.025)
    truth = 0.95 * special.ndtr(2.2 / np.sqrt(2))
    assert np.mean((low < truth) & (truth < high)) > 0.92


def test_a_perfect_modality_keeps_an_interval():
    table = MRI.assign(rating=MRI["rating"].mask(MRI["modality"] == 2, MRI["truth"]))
    wilson = stats.binomtest(45, 45).proportion_ci(method="wilson")
    close(study_of(table).means.loc[2, ["low", "high"]], wilson)


@pytest.mark.parametrize(
    ("n_readers", "power", "cases"),
    [(4, 0.8, 1089), (5, 0.8, 344), (10, 0.8, 163), (10, 0.9, 236), (100, 0.8, 103)],
)
def test_sizes_agree_with_the_tables_of_rjafroc(n_readers, power, cases):
    pilot = study_of(MRI, covariance="jackknife")
    gap = pilot.differences["difference"].item()
    plan = pilot.sample_size(gap, n_readers=n_readers, power=power)
    assert np.ceil(plan.unrounded * 114 / 45) == cases
    sizes = {"n_negative": plan.n_negative, "n_positive": plan.n_positive}
    assert power <= pilot.power(gap, n_readers=n_readers, **sizes).power < power + 0.01


def test_fixed_readers_have_the_power_of_a_z_test():
    error = further_values("van_dyke-or-DeLong")["fixed_readers"]["differences"]["se"] / 2
    z, shift = stats.norm.isf(0.005), 0.03 / error
    plan = study_of(MRI, random_readers=False).power(
        0.03, n_readers=5, n_negative=4 * 69, n_positive=4 * 45, alpha=0.01
    )
    close(plan.power, stats.norm.sf(z - shift) + stats.norm.sf(z + shift))


def test_size_and_planned_power_against_simulation():
    rng = np.random.default_rng(0)

    def rejected(separations):
        groups = roe_metz(rng, separations, 8, (75, 25), 2000)
        return np.mean(analyse(tuple(map(Group, groups)))[2].pvalue < 0.05)

    assert rejected([1.5, 1.5]) == pytest.approx(0.05, abs=0.015)
    # A pilot large enough to know the variances, and with the opposite balance of groups.
    pilot = study_of(table_of(roe_metz(rng, [1.5, 1.0], 100, (400, 1200))))
    gap = -np.diff(special.ndtr(np.array([1.5, 1.0]) / np.sqrt(2.12))).item()
    planned = pilot.power(gap, n_readers=8, n_negative=75, n_positive=25)
    assert planned.power == pytest.approx(rejected([1.5, 1.0]), abs=0.06)


def test_plans_say_what_they_cannot_do():
    pilot = study_of(MRI)
    with pytest.raises(rb.NoAnswerError, match="Take more readers"):
        pilot.sample_size(0.04, n_readers=3)
    with pytest.raises(ValueError, match="must not be zero"):
        pilot.sample_size(0, n_readers=5)
    with pytest.raises(ValueError, match="n_readers"):
        pilot.power(0.05, n_readers=1, n_negative=50, n_positive=50)
    lone = study_of(MRI.query("reader == 1"), random_readers=False)
    with pytest.raises(rb.NoAnswerError, match="one reader"):
        lone.sample_size(0.05, n_readers=5)
    assert "optimistic" not in pilot.sample_size(0.05, n_readers=5).assumptions
    franken = study_of(rb.datasets.load("franken"))
    assert "optimistic" in franken.sample_size(0.05, n_readers=5).assumptions


def test_a_categorical_column_sets_the_order_of_the_modalities():
    mri = rb.datasets.load("van_dyke")
    ids = mri[["reader", "modality", "case"]]
    plain = rb.readers(mri["truth"], mri["rating"], **ids)
    turned = ids.assign(modality=pd.Categorical(mri["modality"], [2, 1]))
    study = rb.readers(mri["truth"], mri["rating"], **turned)
    assert study.areas.equals(plain.areas.loc[[2, 1]])
    assert study.differences.loc[(2, 1), "low"] == pytest.approx(-plain.differences["high"].item())
