"""Time every public call at three sizes: `python -m benchmarks.scaling`.

Writes benchmarks/results/scaling.csv (CPU seconds), sorts.csv and memory.csv (peak megabytes).
A time is left empty where the data allow no answer, and is inf where the call was given up.
"""

import io
import signal
import time
import tracemalloc
from collections.abc import Callable, Iterator
from contextlib import redirect_stdout
from functools import partial
from itertools import product
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import numpy as np
import pandas as pd

import rocbook as rb
from rocbook.__main__ import main as command
from rocbook.families import BY_NAME

from .populations import model_with
from .speed import best_time

RESULTS = Path(__file__).parent / "results"
SIZES = (20, 2000, 200_000)
PATIENCE = 15  # seconds
FAMILIES = ("empirical", *BY_NAME, "proper_ratings")
Calls = dict[str, Callable[[Any], Any]]
CALLS: Calls = {
    "curve and area": lambda c: getattr(c, "auc_bounds", None) or c.auc,
    "rates, cut-off and partial area": lambda c: (
        c.tpr(0.6),
        c.partial_auc(fpr=(0.5, 1)),
        c.youden(),
    ),
    "interval for the area": lambda c: c.confidence_interval(),
    "interval for a sensitivity": lambda c: c.confidence_interval(statistic=lambda b: b.tpr(0.6)),
    "simultaneous band": lambda c: c.confidence_band(simultaneous=True),
    "unpaired comparison": lambda c: rb.compare(c, c, paired=False),
    "average precision": lambda c: c.average_precision(prevalence=0.1),
    "summary": lambda c: c.summary(),
}
OF_FITS: Calls = {
    "parameters": lambda c: c.parameters,
    "goodness of fit": lambda c: c.goodness_of_fit(),
    "proper": lambda c: c.proper().auc,
}
OF_DATA: Calls = {"optimism": lambda c: c.optimism(), "compare_families": rb.compare_families}

# Each of these makes its result from the columns of `cohort`, and is timed with every call below.
CURVES: Calls = {
    "folds": lambda t: rb.roc(t.ill, t.score, fold=t.fold),
    "sampling weights": lambda t: rb.roc(t.ill, t.score, sampling_weight=t.weight),
    "strata": lambda t: rb.roc(t.ill, t.score, sampling_weight=t.weight, strata=t.fold),
    "adjusted_roc": lambda t: rb.adjusted_roc(t.ill, t.score, covariates=t[["age"]]),
    "regress": lambda t: rb.regress(t.ill, t.score, covariates=t[["age"]]).given(age=60),
    "survival_roc": lambda t: rb.survival_roc(t.time, t.score, event=t.died, horizon=0.5),
}
OF_CURVES: Calls = {
    name: CALLS[name]
    for name in ("curve and area", "interval for the area", "simultaneous band", "summary")
} | {
    "paired partial areas": lambda c: rb.compare(
        c, c, paired=True, statistic=lambda b: b.partial_auc(fpr=(0, 0.2))
    )
}
OTHERS: Calls = {
    "concordance": lambda t: rb.concordance(t.time, t.score, event=t.died).confidence_interval(),
    "surface": lambda t: rb.surface(t.stage, t.score, order=[0, 1, 2]).summary(),
    "fitted surface": lambda t: rb.fit(
        rb.surface(t.stage, t.score, order=[0, 1, 2]), "normal"
    ).summary(),
    "readers": lambda t: rb.readers(t.ill, t.score, **t[["reader", "modality", "case"]]),
    "accuracy": lambda t: rb.roc(t.ill, t.score).accuracy(2, prevalence=0.1),
    "compare_tests": lambda t: rb.compare_tests(*markers(t), thresholds=(2, 2), paired=True),
    "compare_all": lambda t: rb.compare_all(dict(zip("ab", markers(t), strict=True)), paired=True),
    "report": lambda t: rb.report(t, label="ill", scores=["score", "other"]),
    "report, censored": lambda t: rb.report(
        t, label="ill", scores=["time"], event="died", direction="lower"
    ),
    "report, in time": lambda t: rb.report(
        t, time="time", event="died", horizon=0.5, scores=["score", "other"]
    ),
}


def cohort(size: int) -> pd.DataFrame:
    """Columns for every design. As a study of readers, each case has four rows."""
    rng, row = np.random.default_rng(size), np.arange(size)
    ill, age = row // 4 % 2, rng.normal(60, 10, size)
    score, other = np.exp(rng.normal(ill + (age - 60) / 40, 1, (2, size)))
    onset, leaving = rng.exponential(2 / score), rng.exponential(3, size)
    return pd.DataFrame(
        {"ill": ill, "stage": ill + row % 2, "score": score, "other": other, "age": age}
        | {"time": np.minimum(onset, leaving), "died": onset < leaving}
        | {"fold": row % 4, "weight": rng.integers(1, 4, size)}
        | {"case": row // 4, "reader": row % 2, "modality": row // 2 % 2}
    )


def markers(table: pd.DataFrame) -> list[Any]:
    return [rb.roc(table.ill, table[name]) for name in ("score", "other")]


class TooSlowError(Exception):
    """The call outlasted PATIENCE."""


def give_up(*_: Any) -> None:
    raise TooSlowError


def cpu_seconds(call: Callable[[], Any]) -> float:
    """The fastest of the calls that start within 0.02 seconds."""
    times: list[float] = []
    signal.signal(signal.SIGALRM, give_up)
    signal.alarm(PATIENCE)
    try:
        while sum(times) < 0.02:
            start = time.process_time()
            call()
            times.append(time.process_time() - start)
    except rb.NoAnswerError:
        return np.nan
    except TooSlowError:
        return np.inf
    finally:
        signal.alarm(0)
    return min(times)


def of_family(family: str, censored: bool, size: int) -> Iterator[tuple[str, float]]:
    population = {"empirical": "weibull", "proper_ratings": "ratings"}.get(family, family)
    model = model_with(population, 0.8)
    limit = model.positive.ppf(0.8) if censored else np.inf
    sample = model.sample(size // 2, size // 2, rng=size)
    scores = np.append(sample.negative_scores, sample.positive_scores)
    labels, flags, scores = np.arange(size) >= size // 2, scores > limit, np.minimum(scores, limit)

    def curve() -> Any:
        data = rb.roc(labels, scores, right_censored=flags if censored else None)
        return data if family == "empirical" else rb.fit(data, family)

    for name, call in (CALLS | (OF_DATA if family == "empirical" else OF_FITS)).items():
        yield name, cpu_seconds(lambda call=call: call(curve()))


def run_command(data: Path) -> None:
    """From a file to a saved report, without the start of Python and its imports."""
    options = "--label", "ill", "--scores", "score", "other", "--out", data.with_suffix(".html")
    with redirect_stdout(io.StringIO()):
        if command([str(word) for word in (data, *options)]):
            raise RuntimeError("The command failed.")


def of_designs(size: int) -> Iterator[tuple[str, float]]:
    table = cohort(size)
    for (design, curve), name in product(CURVES.items(), OF_CURVES):
        yield f"{design}: {name}", cpu_seconds(lambda c=curve, n=name: OF_CURVES[n](c(table)))
    for name, call in OTHERS.items():
        yield name, cpu_seconds(partial(call, table))
    with TemporaryDirectory() as folder:
        table.to_csv(data := Path(folder, "cohort.csv"), index=False)
        yield "the command", cpu_seconds(partial(run_command, data))


def timings() -> Iterator[tuple[str, str, bool | None, int, float]]:
    for family, censored, size in product(FAMILIES, (False, True), SIZES):
        if not (censored and family.endswith("ratings")):
            for call, seconds in of_family(family, censored, size):
                yield call, family, censored, size, seconds
    for size in SIZES:
        for call, seconds in of_designs(size):
            yield call, "", None, size, seconds


def in_sorts() -> Iterator[tuple[str, float]]:
    """Default intervals from raw columns of a million subjects, in sorts of one such column."""
    rng = np.random.default_rng(0)
    labels = rng.random(10**6) < 0.5
    scores = rng.standard_normal(len(labels)) + labels
    other, limits = scores + rng.standard_normal(len(labels)), rng.normal(3, 1, len(labels))

    def interval(statistic: Any = None, values: Any = scores, **options: Any) -> Any:
        return rb.roc(labels, values, **options).confidence_interval(statistic=statistic)

    def paired(statistic: Any = None) -> Any:
        curves = rb.roc(labels, scores), rb.roc(labels, other)
        return rb.compare(*curves, paired=True, statistic=statistic)

    def sensitivity(curve: Any) -> Any:
        return curve.tpr(0.1)

    calls = {
        "The table at a cut-off": lambda: rb.roc(labels, scores).accuracy(1),
        "A rate at a cut-off, as a statistic": lambda: interval(lambda c: c.at(1).tpr),
        "The area": interval,
        "A sensitivity at a specificity": lambda: interval(sensitivity),
        "The same, censored": lambda: interval(
            sensitivity, np.minimum(scores, limits), right_censored=scores > limits
        ),
        "The same, in clusters of four": lambda: interval(
            sensitivity, cluster=np.arange(len(labels)) // 4
        ),
        "Youden's index": lambda: interval(lambda c: c.youden().index),
        "Youden's cut-off": lambda: interval(lambda c: c.youden().threshold),
        "A simultaneous band": lambda: rb.roc(labels, scores).confidence_band(simultaneous=True),
        "A paired difference of areas": paired,
        "A paired difference of sensitivities": lambda: paired(sensitivity),
    }
    one_sort = best_time(lambda: np.sort(scores), budget=0.3)
    return ((name, best_time(call, budget=0.3) / one_sort) for name, call in calls.items())


def peak_megabytes(call: Callable[[], Any]) -> float:
    tracemalloc.start()
    call()
    peak = tracemalloc.get_traced_memory()[1]
    tracemalloc.stop()
    return peak / 1e6


def memory() -> Iterator[tuple[str, float]]:
    model, rng = model_with("weibull", 0.8), np.random.default_rng(0)
    for size in (10**6, 10**7):
        labels, scores = rng.random(size) < 0.5, rng.standard_normal(size)
        yield (
            f"AUC of {size:,} scores ({scores.nbytes / 1e6:.0f} MB)",
            peak_megabytes(lambda y=labels, s=scores: rb.roc(y, s).auc),
        )
    curve = model.sample(100, 100, rng=0)
    for count in (10**5, 10**6):
        yield (
            f"simulate, {count:,} replications",
            peak_megabytes(lambda n=count: rb.simulate(model, sizes=[100], replications=n)),
        )
        yield (
            f"bootstrap, {count:,} resamples",
            peak_megabytes(
                lambda n=count: curve.confidence_interval(method="bootstrap", n_resamples=n)
            ),
        )


if __name__ == "__main__":
    rows = []
    for row in timings():
        rows.append(row)
        if row[-1] > 1:
            print(*row[:-1], f"{row[-1]:.1f} s", flush=True)
    pd.DataFrame(rows, columns=["call", "family", "censored", "scores", "seconds"]).to_csv(
        RESULTS / "scaling.csv", index=False, float_format="%.3g"
    )
    pd.DataFrame(in_sorts(), columns=["interval for", "sorts"]).to_csv(
        RESULTS / "sorts.csv", index=False, float_format="%.0f"
    )
    pd.DataFrame(memory(), columns=["job", "peak_mb"]).to_csv(
        RESULTS / "memory.csv", index=False, float_format="%.0f"
    )
