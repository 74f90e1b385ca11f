"""The cells of adjusted, folded and sampled curves, and of average precision."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy import special

import rocbook as rb

from .cells import Cell, one_by_one, sizes_of
from .empirical import RESAMPLES, named_markers
from .markers import STATISTICS, Marker, normals

HEIGHT = "sensitivity at 90% specificity"
QUESTIONS = {"area": 1000, HEIGHT: 200}  # with their replications
SHAPES = ("normal", "positives' spread fourfold", "five ratings", "outliers (Cauchy)")


def _limits(draw: Callable[[], Any], name: str, count: int, rng: Any) -> Any:
    def interval() -> Any:
        return draw().confidence_interval(
            statistic=STATISTICS.get(name), n_resamples=RESAMPLES, rng=rng
        )

    return {"default": one_by_one([interval] * count)}


def _truth(model: Any, name: str) -> float:
    return STATISTICS[name](model) if name in STATISTICS else model.auc


def _rows(source: Marker, sizes: Any, rng: Any) -> tuple[Any, Any]:
    curve = source.curve(*normals(sizes, 1, rng))
    return np.repeat([0, 1], sizes), np.append(curve.negative_scores, curve.positive_scores)


def _adjusted(
    source: Marker, errors: str, design: str, sizes: Any, name: str, count: int, rng: Any
) -> Any:
    def draw() -> Any:
        y, residuals = _rows(source, sizes, rng)
        age = rng.normal(size=len(y)) + y * (design != "matched")
        site = np.resize(["a", "b", "c"], len(y))
        columns = {"age": age, "site": site} if design == "three sites" else {"age": age}
        score = residuals + age + (site == "b") * (design == "three sites")
        return rb.adjusted_roc(y, score, covariates=columns, errors=errors)

    return _truth(source.truth(), name), _limits(draw, name, count, rng)


def _repeated(auc: float, errors: str, men: int, name: str, count: int, rng: Any) -> Any:
    """Each man has one to seven measures, and his own level makes up 60% of their variance."""
    shift = 2**0.5 * special.ndtri(auc)

    def draw() -> Any:
        ids = np.repeat(np.arange(2 * men), rng.integers(1, 8, 2 * men))
        y, (age, level) = ids >= men, rng.normal(size=(2, 2 * men))[:, ids]
        score = age + y * (shift + 1) + 0.6**0.5 * level + 0.4**0.5 * rng.normal(size=len(ids))
        return rb.adjusted_roc(y, score, covariates=age + y, errors=errors, cluster=ids)

    return auc, _limits(draw, name, count, rng)


def adjusted() -> Iterator[Cell]:
    shapes = ("normal", "positives' spread fourfold", "exponential")
    designs, sizes = (
        ("matched", "older positives", "three sites"),
        ((25, 25), (150, 25), (300, 300)),
    )
    grid = product(named_markers(shapes, (0.7, 0.92)), ("empirical", "normal"), designs, sizes)
    for ((shape, area, source), errors, design, size), name in product(grid, QUESTIONS):
        is_wanted = name == "area" or (design == "three sites" and size[1] == 25)
        if is_wanted and (errors, shape) != ("normal", "exponential"):
            run = partial(_adjusted, source, errors, design, size, name)
            question, setting = f"adjusted {name}, {errors} errors", area + sizes_of(size)
            yield Cell("derived", question, f"{shape}, {design}", setting, QUESTIONS[name], run)
    for auc, errors, men in product((0.7, 0.92), ("empirical", "normal"), (25, 100)):
        run, question = (
            partial(_repeated, auc, errors, men, "area"),
            f"adjusted area, {errors} errors",
        )
        yield Cell("derived", question, "repeated measures", f"area {auc}, {men}/{men}", 1000, run)


def _folded(source: Marker, folds: int, sizes: Any, name: str, count: int, rng: Any) -> Any:
    """A fixed score on each fold's own scale. The first fold is twice the size of the others."""

    def draw() -> Any:
        y, score = _rows(source, sizes, rng)
        fold = np.arange(len(y)) % (folds + 1) % folds
        return rb.roc(y, score + fold, fold=fold)

    return _truth(source.truth(), name), _limits(draw, name, count, rng)


def _trained(distance: float, features: int, folds: int, sizes: Any, count: int, rng: Any) -> Any:
    """Weights are the other folds' shifts. The truth is the tested models' mean area."""
    y, fold = np.repeat([False, True], sizes), np.arange(sum(sizes)) % folds

    def misses() -> Any:
        x = rng.normal(size=(len(y), features)) + np.outer(y, distance * np.eye(features)[0])
        w = np.array(
            [x[y & (fold != k)].mean(0) - x[~y & (fold != k)].mean(0) for k in range(folds)]
        )
        truth = special.ndtr(distance * w[:, 0] / np.sqrt(2 * np.sum(w**2, axis=1))).mean()
        low, high = rb.roc(y, np.sum(x * w[fold], axis=1), fold=fold).confidence_interval()
        return low - truth, high - truth

    return 0, {"default": one_by_one([misses] * count)}


def folded() -> Iterator[Cell]:
    trials = product((0, 0.7, 1.5), (5, 100), (5, 10), ((25, 25), (120, 30), (500, 500)))
    for distance, features, folds, size in trials:
        run = partial(_trained, distance, features, folds, size)
        population, setting = f"{features} features, {folds} folds", f"shift {distance}, "
        yield Cell(
            "derived", "area of trained models", population, setting + sizes_of(size), 600, run
        )
    sizes = ((25, 25), (120, 30), (500, 500))
    grid = product(named_markers(SHAPES, (0.7, 0.92)), (5, 10), sizes, QUESTIONS)
    for (shape, area, source), folds, size, name in grid:
        if name == "area" or (folds == 5 and size[1] < 500):
            run, population = partial(_folded, source, folds, size, name), f"{shape}, {folds} folds"
            setting = area + sizes_of(size)
            yield Cell("derived", f"{name} over folds", population, setting, QUESTIONS[name], run)


def _sampled(source: Marker, design: str, size: int, name: str, count: int, rng: Any) -> Any:
    """About `size` positives, and twice as many negatives, are drawn from a larger population."""
    cutoff = source.truth().at(fpr=0.3).threshold

    def draw() -> Any:
        y, score = _rows(source, (16 * size, 8 * size), rng)
        if design == "low scores seldom verified":
            strata, chance = None, np.where(score >= cutoff, 0.15, 0.03)
        elif design == "skewed weights":
            strata, chance = None, np.minimum(rng.lognormal(-2.4, 0.8, len(y)), 1)
        else:
            strata = rng.integers(0, 3, len(y))
            chance = np.array([0.05, 0.1, 0.25])[strata]
        rows = rng.random(len(y)) < chance
        strata = None if strata is None else strata[rows]
        return rb.roc(y[rows], score[rows], sampling_weight=1 / chance[rows], strata=strata)

    return _truth(source.truth(), name), _limits(draw, name, count, rng)


def _districts(auc: float, districts: int, count: int, rng: Any) -> Any:
    """Two districts from each stratum, of unequal sizes and weights, each with its own level."""
    shift = 2**0.5 * special.ndtri(auc)

    def draw() -> Any:
        ids = np.repeat(np.arange(districts), rng.integers(2, 20, districts))
        y, weight = rng.random(len(ids)) < 0.4, rng.uniform(1, 4, districts)[ids]
        level = rng.normal(size=(2, districts))[1 * y, ids]
        score = y * shift + 0.3**0.5 * level + 0.7**0.5 * rng.normal(size=len(ids))
        return rb.roc(y, score, sampling_weight=weight, strata=ids // 2, cluster=ids)

    return auc, _limits(draw, "area", count, rng)


def sampled() -> Iterator[Cell]:
    designs = ("low scores seldom verified", "skewed weights", "three strata")
    grid = product(named_markers(SHAPES, (0.7, 0.92)), designs, (25, 200), QUESTIONS)
    for (shape, area, source), design, size, name in grid:
        if name == "area" or size == 25:
            run, population = partial(_sampled, source, design, size, name), f"{shape}, {design}"
            setting = f"{area}about {sizes_of((2 * size, size))}"
            yield Cell("derived", f"weighted {name}", population, setting, QUESTIONS[name], run)
    for auc, districts in product((0.7, 0.92), (26, 100)):
        run, setting = partial(_districts, auc, districts), f"area {auc}, {districts} clusters"
        yield Cell("derived", "weighted area", "two clusters a stratum", setting, 1000, run)


def long_studies() -> Iterator[Cell]:
    """Beyond 2,048 subjects, a stand-in with pooled scores is drawn in the curve's place."""
    shapes = ("normal", "positives' spread fourfold", "exponential")
    for shape, area, source in named_markers(shapes, (0.85,)):
        cell = partial(Cell, "derived", replications=300)
        for errors, size in product(
            ("empirical", "normal"), ((3000, 40), (60, 2500), (2000, 2000))
        ):
            if (errors, shape) != ("normal", "exponential"):
                run = partial(_adjusted, source, errors, "three sites", size, HEIGHT)
                question = f"adjusted {HEIGHT}, {errors} errors"
                yield cell(question, f"{shape}, three sites", area + sizes_of(size), run=run)
        run = partial(_folded, source, 5, (2000, 1000), HEIGHT)
        yield cell(f"{HEIGHT} over folds", f"{shape}, 5 folds", area + "2000/1000", run=run)
        for design in ("low scores seldom verified", "three strata"):
            run, setting = partial(_sampled, source, design, 2000, HEIGHT), "about 4000/2000"
            yield cell(f"weighted {HEIGHT}", f"{shape}, {design}", area + setting, run=run)


def _precision(source: Marker, sizes: Any, prevalence: Any, count: int, rng: Any) -> Any:
    interval = source.curve(*normals(sizes, count, rng)).confidence_interval(
        statistic=lambda c: c.average_precision(prevalence), n_resamples=RESAMPLES, rng=rng
    )
    truth = source.truth().average_precision(prevalence or sizes[1] / sum(sizes))
    return truth, {"default": interval}


def precision() -> Iterator[Cell]:
    sizes = ((25, 25), (500, 25), (300, 300))
    for (shape, area, source), size, prevalence in product(
        named_markers(SHAPES, (0.7, 0.92)), sizes, (None, 0.05)
    ):
        question = "average precision" + (" at 5%" if prevalence else "")
        run = partial(_precision, source, size, prevalence)
        yield Cell("derived", question, shape, area + sizes_of(size), 200, run)


def cells() -> Iterator[Cell]:
    for part in (adjusted, folded, sampled, long_studies, precision):
        yield from part()
