"""Covariate-specific curves. The truth is the model's own curve at the covariates' values."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

import numpy as np
from scipy import special, stats

import rocbook as rb

from .cells import Cell, one_by_one, sizes_of

TABLE = "covariate-specific curves"
_SIGMAS = {
    "normal": (1, 1.5),
    "lognormal": (0.7, 1.1),
    "exponential": (1, 1),
    "weibull": (0.5, 0.8),
}
_SITES = np.array(["a", "b", "c"])
_RESAMPLES = 399  # the limits of fewer draws are noisier, but cover as often


@dataclass(frozen=True)
class Population:
    """The positives are older, and age helps their scores more. A site adds to both alike."""

    family: str
    kind: str = "plain"
    gap: float = 1.3

    def location(self, group: int, age: Any, site: Any = 0) -> Any:
        return group * self.gap + (0.5 + 0.2 * group) * age + 0.4 * site

    def truth(self, age: float) -> rb.ModelCurve:
        def law(group: int) -> Any:
            location, sigma = self.location(group, age), _SIGMAS[self.family][group]
            if self.family == "normal":
                return stats.norm(location, sigma)
            if self.family == "lognormal":
                return stats.lognorm(sigma, scale=np.exp(location))
            return stats.weibull_min(1 / sigma, scale=np.exp(location))

        return rb.model_roc(negative=law(0), positive=law(1))

    def regressions(self, sizes: tuple[int, int], rng: np.random.Generator) -> Iterator[Any]:
        """Of one marker after another, on the same subjects. `sizes` counts independent units."""
        group, unit = np.repeat([0, 1], sizes), np.arange(sum(sizes))
        age = rng.standard_normal(len(unit)) + 0.5 * group
        if self.kind == "outlying ages":
            age = np.clip(rng.standard_t(2, len(unit)), -8, 8) + 0.5 * group
        site = unit % 3 * (self.kind.endswith("three sites"))
        if self.kind.startswith("repeated"):
            measures = rng.integers(1, 9, len(unit))
            if "one unit" in self.kind:
                measures[[0, -1]] = 60
            unit = np.repeat(unit, measures)
        group, site, age = group[unit], site[unit], age[unit]
        if self.kind == "matched pairs":
            unit = unit % sizes[0]
        is_clustered = self.kind.startswith(("repeated", "matched"))
        if is_clustered:
            age = age + 0.3 * rng.standard_normal(len(age))
        columns = {"age": age} | ({"site": _SITES[site]} if site.any() else {})
        shared = rng.standard_normal(sum(sizes))[unit]
        while True:
            error = np.sqrt(0.7) * shared + np.sqrt(0.3) * rng.standard_normal(len(unit))
            if self.family in ("exponential", "weibull"):
                error = np.log(-special.log_ndtr(-error))
            score = self.location(group, age, site) + np.take(_SIGMAS[self.family], group) * error
            score = score if self.family == "normal" else np.exp(score)
            score = np.round(2 * score) / 2 if self.kind == "rounded" else score
            cluster = unit if is_clustered else None
            yield rb.regress(group, score, covariates=columns, family=self.family, cluster=cluster)

    def given(self, regression: Any, age: float) -> Any:
        return regression.given(age=age, **({"site": "a"} if "sites" in self.kind else {}))


def _interval(
    statistic: Callable[[Any], Any] | None, age: float, of: Population, draw: Any, rng: Any
) -> Any:
    curve = of.given(next(draw), age)
    return curve.confidence_interval(statistic=statistic, n_resamples=_RESAMPLES, rng=rng)


def _difference(markers: int, of: Population, draw: Any, rng: Any) -> Any:
    first = next(draw)
    curves = of.given(first, 1), of.given(next(draw) if markers == 2 else first, markers - 1)
    return rb.compare(*curves, paired=True, n_resamples=_RESAMPLES, rng=rng).confidence_interval()


def _test(of: Population, draw: Any, rng: Any) -> Any:
    """The test of a covariate that leaves the curve alone, as limits that hold 0 if it passes."""
    return (0, 0) if next(draw).tests.loc["site", "pvalue"] > 0.05 else (1, 1)


def _sensitivity(curve: Any) -> Any:
    return curve.tpr(fpr=0.1)


def _threshold(curve: Any) -> Any:
    return curve.at(fpr=0.1).threshold


# Each question has its limits and its truth.
_QUESTIONS: dict[str, tuple[Callable[..., Any], Callable[[Population], float]]] = {
    "area": (partial(_interval, None, 0), lambda of: of.truth(0).auc),
    "area at an extreme age": (partial(_interval, None, 2), lambda of: of.truth(2).auc),
    "sensitivity at 90% specificity": (
        partial(_interval, _sensitivity, 0),
        lambda of: _sensitivity(of.truth(0)),
    ),
    "threshold for 90% specificity": (
        partial(_interval, _threshold, 0),
        lambda of: _threshold(of.truth(0)),
    ),
    "difference between two ages": (
        partial(_difference, 1),
        lambda of: of.truth(1).auc - of.truth(0).auc,
    ),
    "difference between two markers": (partial(_difference, 2), lambda of: 0),
    "test of a covariate with no effect": (_test, lambda of: 0),
}


def _cell(question: str, population: Population, sizes: tuple[int, int], count: int) -> Cell:
    limits, truth = _QUESTIONS[question]

    def run(count: int, rng: np.random.Generator) -> Any:
        def once() -> Any:
            return limits(population, population.regressions(sizes, rng), rng)

        return truth(population), {"default": one_by_one([once] * count)}

    name = f"{population.family}, {population.kind}, gap {population.gap}"
    return Cell(TABLE, question, name, sizes_of(sizes), count, run)


def cells() -> Iterator[Cell]:
    small = 25, 25
    for family in _SIGMAS:
        yield _cell("area", Population(family), small, 500 if family == "weibull" else 1000)
        for kind in ("three sites", "repeated, three sites"):
            yield _cell("test of a covariate with no effect", Population(family, kind), small, 1000)
    for kind in ("rounded", "outlying ages", "three sites", "repeated", "matched pairs"):
        yield _cell("area", Population("normal", kind), small, 1000)
    yield _cell("area", Population("normal", "repeated, one unit 60 times"), small, 1000)
    for sizes in ((200, 25), (25, 200), (600, 600)):
        yield _cell("area", Population("normal", "repeated"), sizes, 1000)
    yield _cell("area", Population("exponential"), (600, 25), 1000)
    yield _cell("area", Population("exponential", "repeated"), small, 1000)
    yield _cell("area", Population("weibull", "repeated"), small, 500)
    yield _cell("area", Population("lognormal", "repeated", gap=3), small, 1000)
    yield _cell("area", Population("lognormal", gap=3), small, 1000)
    for kind in ("plain", "repeated"):
        for question in list(_QUESTIONS)[1:-1]:
            yield _cell(question, Population("lognormal", kind), small, 1000)
    yield _cell("sensitivity at 90% specificity", Population("weibull", "repeated"), small, 1000)
    yield _cell("threshold for 90% specificity", Population("weibull", "repeated"), small, 1000)
    yield _cell("sensitivity at 90% specificity", Population("weibull"), (600, 600), 1000)
