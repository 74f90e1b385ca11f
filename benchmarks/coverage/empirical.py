"""The cells of one empirical curve."""

from collections.abc import Iterator
from functools import partial
from itertools import product
from typing import Any

import numpy as np
from scipy import special, stats

import rocbook as rb

from ..populations import model_with
from .cells import Cell, one_by_one, sizes_of
from .markers import ADJUSTABLE, BAND, MOSTLY_TIED, SHAPES, STATISTICS, Marker, marker, normals

RESAMPLES = 399
CHOSEN = {
    "cut-off for 90% specificity": lambda c: c.at(fpr=0.1).threshold,
    "sensitivity at that cut-off": lambda c: c.at(fpr=0.1).tpr,
}
SIZES = ((10, 10), (25, 25), (100, 10), (10, 100), (500, 30), (355, 177), (2000, 2000))


def named_markers(shapes: Any, areas: Any) -> Iterator[tuple[str, str, Marker]]:
    for shape in shapes:
        for auc in areas if shape in ADJUSTABLE else [None]:
            yield shape, "" if auc is None else f"area {auc}, ", marker(shape, auc)


def _area(source: Marker, sizes: Any, count: int, rng: Any) -> Any:
    batch = source.curve(*normals(sizes, count, rng))
    methods = {"default": None, "score": "score", "delong": "delong"}
    return source.truth().auc, {k: batch.confidence_interval(method=m) for k, m in methods.items()}


def areas() -> Iterator[Cell]:
    for (shape, area, source), sizes in product(
        named_markers(SHAPES | MOSTLY_TIED, (0.6, 0.8, 0.95, 0.99)), SIZES
    ):
        count = 1000 if sum(sizes) > 1000 else 4000
        run = partial(_area, source, sizes)
        yield Cell("area", "area", shape, area + sizes_of(sizes), count, run, 0.5)


def both_methods(call: Any, rng: Any, **options: Any) -> Any:
    """The default's result, and the plain bootstrap's beside it."""
    methods = {"default": None, "bootstrap": "bootstrap"}
    return {
        k: call(method=m, n_resamples=RESAMPLES, rng=rng, **options) for k, m in methods.items()
    }


def _statistic(source: Marker, sizes: Any, statistic: Any, count: int, rng: Any) -> Any:
    batch = source.curve(*normals(sizes, count, rng))
    return statistic(source.truth()), both_methods(
        batch.confidence_interval, rng, statistic=statistic
    )


def _statistic_of_long(source: Marker, size: int, statistic: Any, count: int, rng: Any) -> Any:
    def interval() -> Any:
        curve = source.curve(*rng.standard_normal((2, size)))
        return curve.confidence_interval(statistic=statistic, n_resamples=RESAMPLES, rng=rng)

    return statistic(source.truth(2_000_000)), {"default": one_by_one([interval] * count)}


def statistics() -> Iterator[Cell]:
    shapes = [shape for shape in SHAPES if shape != "outliers (Cauchy)"][:-1]
    grid = product(named_markers(shapes, (0.65, 0.92)), ((25, 25), (100, 15), (200, 200)))
    for ((shape, area, source), sizes), name in product(grid, STATISTICS):
        run = partial(_statistic, source, sizes, STATISTICS[name])
        yield Cell("statistics", name, shape, area + sizes_of(sizes), 200, run)
    for name in ("Youden's index", "Youden's cut-off"):  # where the cube-root law has set in
        run = partial(_statistic, marker("normal", 0.8), (3000, 3000), STATISTICS[name])
        yield Cell("statistics", name, "normal", "area 0.8, 3000/3000", 400, run)
    for name, size in product(CHOSEN, (3000, 50_000)):  # where scores are pooled into bins
        run = partial(_statistic_of_long, marker("normal", 0.8), size, CHOSEN[name])
        yield Cell("statistics", name, "normal", f"area 0.8, {size}/{size}", 400, run)


def band_limits(batch: Any, whole: bool, rng: Any) -> Any:
    band = batch.confidence_band(
        simultaneous=whole, fpr=BAND, n_resamples=2 * RESAMPLES + 1, rng=rng
    )
    return {"default": (band.low, band.high)}


def _band(source: Marker, sizes: Any, whole: bool, count: int, rng: Any) -> Any:
    batch = source.curve(*normals(sizes, count, rng))
    return source.truth().tpr(BAND), band_limits(batch, whole, rng)


BANDS = {"pointwise band": False, "simultaneous band": True}


def bands() -> Iterator[Cell]:
    shapes = ("positives' spread fourfold", "exponential", "five ratings")
    grid = product(named_markers(shapes, (0.65, 0.92)), ((25, 25), (150, 150)), BANDS)
    for (shape, area, source), sizes, name in grid:
        run = partial(_band, source, sizes, BANDS[name])
        yield Cell("statistics", name, shape, area + sizes_of(sizes), 300, run)


def _censored(auc: float, size: int, reach: float, name: str, count: int, rng: Any) -> Any:
    model, statistic = model_with("exponential", auc), STATISTICS.get(name)
    follow_up = stats.uniform(0, reach * model.positive.mean())
    batch = model.sample(size, size, count, censor_above=follow_up, rng=rng)
    if name == "sensitivity at a threshold":
        threshold = model.positive.median()
        statistic = lambda c: c.at(threshold).tpr  # noqa: E731
    truth = model.auc if statistic is None else statistic(model)
    return truth, both_methods(batch.confidence_interval, rng, statistic=statistic)


def censored() -> Iterator[Cell]:
    names = ("area", "sensitivity at a threshold", "Youden's index")
    for auc, size, reach, name in product((0.6, 0.9), (25, 100), (2, 4), names):
        run, setting = partial(_censored, auc, size, reach, name), f"area {auc}, {size}/{size}"
        population = f"follow-up to {reach} mean lives"
        yield Cell(
            "censored", name, population, setting, 400, run, 0.5 if name == "area" else np.nan
        )


CLUSTER_SIZES = {  # in each group
    "matched pairs": lambda count: np.ones(count, int),
    "four measures each": lambda count: np.full(count, 4),
    "one cluster holds a third": lambda count: np.append(np.full(count - 1, 2), count - 1),
    "sizes fall as 1 / rank": lambda count: 60 // np.arange(1, count + 1) + 1,
}


def _clustered(design: str, auc: float, clusters: int, name: str, count: int, rng: Any) -> Any:
    """A cluster's shared effect makes up 60% of the variance."""
    pairs = design == "matched pairs"
    sizes = np.tile(CLUSTER_SIZES[design](clusters), 2)
    ids = np.tile(np.arange(clusters), 2) if pairs else np.repeat(np.arange(2 * clusters), sizes)
    labels, shift = np.arange(len(ids)) >= len(ids) / 2, 2**0.5 * special.ndtri(auc)
    statistic = STATISTICS.get(name)

    def interval() -> Any:
        shared, own = rng.standard_normal(2 * clusters)[ids], rng.standard_normal(len(ids))
        curve = rb.roc(labels, 0.6**0.5 * shared + 0.4**0.5 * own + labels * shift, cluster=ids)
        curve = rb.fit(curve, "normal") if name == "fitted area" else curve
        return curve.confidence_interval(statistic=statistic, n_resamples=RESAMPLES, rng=rng)

    truth = auc if statistic is None else statistic(model_with("normal", auc))
    return truth, {"default": one_by_one([interval] * count)}


def clusters() -> Iterator[Cell]:
    names = ("area", "sensitivity at 90% specificity", "fitted area")
    for design, auc, number, name in product(CLUSTER_SIZES, (0.65, 0.92), (15, 50, 500), names):
        if number < 500 or name == "fitted area":
            run = partial(_clustered, design, auc, number, name)
            setting, chance = f"area {auc}, {number} clusters", 0.5 if "area" in name else np.nan
            yield Cell("clusters", name, design, setting, 500, run, chance)
