"""Reports of an outcome in time, and of adjusted, cross-validated and sampled studies."""

import re
from functools import cache
from pathlib import Path

import numpy as np
import pytest

import rocbook as rb
from rocbook.__main__ import main

from ..support import further_values
from .support import EVERYTHING, report, write

MAYO, FOLDS, SCHOOLS = map(rb.datasets.load, ("mayo", "asah_folds", "schools_stratified"))
IN_TIME = {"label": None, "time": "days", "event": "death", "horizon": 1826.25, "scores": "score5"}
SAMPLED = {"label": "missed_target", "scores": "meals", "sampling_weight": "weight"}
DESIGNS = {
    "time-dependent": (MAYO, IN_TIME | {"scores": ["score5", "score4"], "cutoffs": {"score5": 6}}),
    "covariate-adjusted": (EVERYTHING, {"covariates": ["age", "sex"], "specificity": 0.8}),
    "cross-validated": (FOLDS, {"scores": "prediction", "fold": "fold"}),
    "weighted": (SCHOOLS, SAMPLED | {"strata": "school_type"}),
}


@cache
def made(kind):
    data, options = DESIGNS[kind]
    return report(data, family="auto", **options)


def test_an_outcome_in_time_has_the_areas_and_the_counts_of_r():
    found, r = made("time-dependent"), further_values("mayo-score5")
    assert found.areas.loc["score5", "auc"] == pytest.approx(r["auc"][1])
    gap = further_values("mayo-paired")["difference"][1]
    assert found.comparisons["difference"].item() == pytest.approx(gap)
    flow = found.subjects.loc["score5"].iloc[:4].tolist()
    assert flow == [312, r["controls"][1], r["cases"][1], 68]
    assert "85 positive (death = 1 by time 1826.25) and 159 negative" in found.results
    assert "Another 68 were censored" in found.results
    assert "Of the scores" not in found.results


def test_a_chosen_cutoff_is_corrected_for_optimism_in_any_design():
    for kind in ("time-dependent", "cross-validated", "weighted"):
        rates = made(kind).accuracy.query("rule == 'youden'")[["estimate", "corrected"]].dropna()
        assert 0 < rates["estimate"].sum() - rates["corrected"].sum() < 0.15


def test_no_censored_subject_counts_as_a_control_at_a_cutoff():
    table = made("time-dependent").accuracy.loc["score5"]
    controls = MAYO.loc[MAYO["days"] > 1826.25, "score5"]
    assert table.loc["specificity", "estimate"] == pytest.approx(np.mean(controls < 6))
    assert "true negatives" not in table.index


def test_the_figure_of_the_scores_shows_the_groups_at_the_horizon():
    heights, edges, _ = made("time-dependent").figure("scores").axes[0].patches[0].get_data()
    controls = MAYO.loc[MAYO["days"] > 1826.25, "score5"]
    assert heights == pytest.approx(np.histogram(controls, edges, density=True)[0])


def test_the_flow_of_subjects_adds_up_with_missing_entries():
    data = MAYO.assign(
        days=MAYO["days"].mask(MAYO.index < 2),
        death=MAYO["death"].map({0: "alive", 1: "dead"}).mask(MAYO.index == 5),
    )
    found = report(write(data), **IN_TIME, pos_label="dead", cutoffs={"score5": 6})
    assert found.subjects[["in the data", "omitted subjects"]].iloc[0].tolist() == [312, 3]
    assert "left out 3 of 312." in found.results


def test_the_other_designs_give_the_librarys_curves():
    curves = {
        "covariate-adjusted": rb.adjusted_roc(
            EVERYTHING["poor_outcome"], EVERYTHING["s100b"], covariates=EVERYTHING[["age", "sex"]]
        ),
        "cross-validated": rb.roc(FOLDS["poor_outcome"], FOLDS["prediction"], fold=FOLDS["fold"]),
        "weighted": rb.roc(
            SCHOOLS["missed_target"],
            SCHOOLS["meals"],
            sampling_weight=SCHOOLS["weight"],
            strata=SCHOOLS["school_type"],
        ),
    }
    for kind, curve in curves.items():
        row = made(kind).areas[["auc", "low", "high"]].iloc[0].tolist()
        assert row == pytest.approx([curve.auc, *curve.confidence_interval()])


@pytest.mark.parametrize(
    ("kind", "words"),
    [
        ("time-dependent", ["recorded in days", "censored by then", "cumulative/dynamic"]),
        ("covariate-adjusted", ["age (linear) and sex (in categories)", "Thresholds therefore"]),
        ("cross-validated", ["within a fold of the cross-validation (fold)"]),
        ("weighted", ["chance of selection (weight)", "strata (school_type)"]),
    ],
)
def test_the_methods_name_the_design_and_list_its_sources(kind, words):
    found = made(kind)
    assert [text for text in [kind, *words] if text not in found.methods] == []
    assert found.models is None
    listed = {re.search(r"\((\d{4})\)", entry)[1] for entry in found.references}
    assert listed == set(re.findall(r"(?<![\d.])(?:19|20)\d\d(?=[),;])", found.methods))
    for author in re.findall(r"(?:by|of|after) ([A-Z]\w+)[^.;(]*\(\d{4}", found.methods):
        assert any(entry.startswith(author) for entry in found.references)


@pytest.mark.parametrize("kind", DESIGNS)
def test_the_command_gives_the_same_report_from_a_file(kind, capsys):
    data, options = DESIGNS[kind]
    arguments = [write(data), "--out", "a.html"]
    for option, value in ({"label": "poor_outcome", "scores": "s100b"} | options).items():
        if value is not None:
            values = ["score5=6"] if option == "cutoffs" else map(str, np.ravel(value))
            arguments += [f"--{option.replace('_', '-')}", *values]
    assert main(arguments) == 0
    assert capsys.readouterr().out == f"{made(kind)}\n\nSaved: a.html\n"
    assert f"Areas under the {kind} ROC curves" in Path("a.html").read_text("utf-8")


def test_a_numeric_covariate_is_read_with_the_files_marks():
    data = EVERYTHING.assign(age=EVERYTHING["age"] + 0.5)
    found = report(write(data.to_csv(sep=";", decimal=",", index=False)), covariates="age")
    assert "age (linear)" in found.methods
    assert found.accuracy is None
    assert found.areas["auc"].item() == pytest.approx(
        report(data, covariates="age").areas["auc"].item()
    )


def test_censored_scores_point_to_the_outcome_in_time():
    data = MAYO.assign(ill=MAYO["score4"] > 6)
    found = report(data, label="ill", scores="days", event="death", direction="lower")
    assert any("a time and a horizon" in note for note in found.notes)


@pytest.mark.parametrize(
    ("options", "words"),
    [
        ({"label": None}, "Name the outcome"),
        ({"label": "death", "event": "Death"}, "give `time` and `horizon`"),
        ({"label": "death", "horizon": 5}, "needs a `time`"),
        (IN_TIME | {"label": "death"}, "no `label`"),
        (IN_TIME | {"horizon": None}, "a `horizon`"),
        (IN_TIME | {"event": None}, "one `event` column"),
        (IN_TIME | {"event": "dead"}, "Correct `event`"),
        (IN_TIME | {"horizon": 5000}, "0 are still at risk"),
        (IN_TIME | {"horizon": [365, 730]}, "`horizon` must be one number"),
        (IN_TIME | {"family": "normal"}, "`time` cannot be combined with `family`"),
        (IN_TIME | {"censoring": "left"}, "with `censoring`"),
        (IN_TIME | {"covariates": "score4"}, "with `covariates`"),
        (IN_TIME | {"prevalence": "sample"}, "as a number"),
        ({"fold": "a", "strata": "b"}, "`fold` cannot be combined with `strata`"),
        ({"sampling_weight": "a", "event": "b"}, "with `event`"),
        ({"covariates": "a", "cutoffs": {"score5": 6}}, "with `cutoffs`"),
        ({"covariates": "a", "prevalence": 0.1}, "with `prevalence`"),
        ({"label": "death", "weight": "score4"}, "belong in `sampling_weight`"),
    ],
)
def test_refusals(options, words):
    with pytest.raises((ValueError, TypeError), match=words):
        report(MAYO, **{"scores": "score5"} | options)
