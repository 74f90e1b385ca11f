"""Time rocbook beside its peers: `make bench`. Name part of a job to run only that.

Each contestant runs in a process of its own, and its best time counts. They take turns, so that a
slow spell of the machine falls on all. A full run writes benchmarks/results/speed.csv.
"""

import compileall
import subprocess
import sys
import time
from collections.abc import Callable, Iterator
from concurrent.futures import ProcessPoolExecutor
from concurrent.futures.process import BrokenProcessPool
from contextlib import ExitStack
from functools import cache
from itertools import product
from multiprocessing import get_context
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from . import further_jobs, jobs
from .jobs import Contestants, Job

JOBS = jobs.JOBS + further_jobs.JOBS
RESULTS = Path(__file__).parent / "results"
TURNS, TURN = 10, 0.3  # how many, and how long in seconds


def best_time(call: Callable[[], Any], budget: float) -> float:
    """The fastest of the calls that fit in the budget, in seconds."""
    times: list[float] = []
    while sum(times) < budget and len(times) < 1000:
        start = time.perf_counter()
        call()
        times.append(time.perf_counter() - start)
    return min(times)


@cache
def _contestants(place: int) -> Contestants:
    return JOBS[place].contestants()


def _answer(place: int, name: str) -> Any:
    return np.array(_contestants(place)[name](), float)


def _turn(place: int, name: str) -> float:
    return best_time(_contestants(place)[name], TURN)


def contest(job: Job) -> dict[str, Any]:
    place, answers, best = JOBS.index(job), {}, dict.fromkeys(job.contestants(), np.inf)
    with ExitStack() as stack:
        spawn = get_context("spawn")
        running = {name: stack.enter_context(ProcessPoolExecutor(1, spawn)) for name in best}
        for turn, name in product(range(TURNS), best):
            if name not in running or (turn and turn * best[name] > TURNS * TURN):
                continue  # it crashed, or is so slow that it gets fewer turns
            try:
                if turn == 0:
                    answers[name] = running[name].submit(_answer, place, name).result()
                best[name] = min(best[name], running[name].submit(_turn, place, name).result())
            except BrokenProcessPool:
                print(f"{name} crashed on: {job.name}")
                del running[name]
    for name, answer in answers.items():
        message = f"{job.name}: {name}"
        np.testing.assert_allclose(answer, answers["rocbook"], 0, job.tolerance, err_msg=message)
    ours, fastest = best.pop("rocbook"), min(best, key=best.__getitem__)
    return _row(job.name, ours / job.fits_per_call, fastest, best[fastest], job.target)


def _row(job: str, ours: float, peer: str, theirs: float, target: float) -> dict[str, Any]:
    verdict = "" if theirs / ours >= target else "  BELOW TARGET"
    print(
        f"{job}: {1e3 * ours:.3g} ms; {peer} {1e3 * theirs:.3g} ms; {theirs / ours:.3g}x{verdict}",
        flush=True,
    )
    return {
        "job": job,
        "rocbook_ms": 1e3 * ours,
        "peer": peer,
        "peer_ms": 1e3 * theirs,
        "ratio": theirs / ours,
        "target": target,
    }


def imports() -> dict[str, Any]:
    def seconds(module: str) -> float:
        command = [sys.executable, "-c", f"import {module}"]
        return best_time(lambda: subprocess.run(command, check=True), TURN)

    compileall.compile_dir(RESULTS.parents[1] / "rocbook", quiet=1)  # as an install does
    ours, theirs = np.min([[seconds("rocbook"), seconds("scipy.stats")] for _ in range(TURNS)], 0)
    return _row("Import", ours, "scipy.stats", theirs, 1 / 1.2)


def budgets() -> Iterator[dict[str, Any]]:
    for job, (call, budget) in further_jobs.budgets().items():
        seconds = 10 * best_time(budget, TURNS * TURN) if callable(budget) else budget
        yield _row(job, best_time(call, TURNS * TURN), "none, so our budget", seconds, 1)


if __name__ == "__main__":
    chosen = " ".join(sys.argv[1:]).lower()
    rows = [contest(job) for job in JOBS if chosen in job.name.lower()]
    if not chosen:
        pd.DataFrame([*rows, *budgets(), imports()]).to_csv(
            RESULTS / "speed.csv", index=False, float_format="%.3g"
        )
