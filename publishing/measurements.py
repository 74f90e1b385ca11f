"""The benchmarks' results, as tables and figures in Markdown."""

import base64
import textwrap
from io import BytesIO

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from rocbook.plot import COLOURS, GREY

from .notebooks import ROOT

_METHODS = {
    "default": "",
    "score": ", by Newcombe's score",
    "delong": ", by DeLong's plain interval",
    "wald": ", by symmetric limits",
    "bootstrap": ", by the plain bootstrap",
}


def _results(name: str) -> pd.DataFrame:
    return pd.read_csv(ROOT / "benchmarks" / "results" / f"{name}.csv")


def _capital(text: str) -> str:
    return text[:1].upper() + text[1:]


def _markdown(table: pd.DataFrame) -> str:
    table = table.reset_index(drop=table.index.names == [None])
    heads = [_capital(str(name).replace("_", " ")) for name in table.columns]
    rows = [heads, ["---"] * len(heads), *table.fillna("").astype(str).to_numpy()]
    return "\n".join(f"| {' | '.join(row)} |" for row in rows)


def _cells(table: str) -> pd.DataFrame:
    """A table's cells, each with the name of its row: the question, and any method but ours."""
    cells = _results("coverage").query("table == @table")
    plain = np.where(cells["question"].str.startswith("area"), "delong", "bootstrap")
    methods = cells["method"].where(cells["method"] != "plain", plain)
    return cells.assign(interval=cells["question"].map(_capital) + methods.map(_METHODS))


def _figure(cells: pd.DataFrame) -> str:
    names = list(cells["interval"].unique())
    figure = Figure(figsize=(5.2, 0.9 + 0.42 * len(names)), layout="constrained")
    ax = figure.subplots()
    spread = np.random.default_rng(0).uniform(-0.25, 0.25, len(cells))
    colours = np.where(cells["method"] == "default", COLOURS[1], COLOURS[0])
    heights = cells["interval"].map(names.index) + spread
    ax.scatter(100 * cells["coverage"].clip(lower=0.8), heights, 12, colours, alpha=0.6, lw=0)
    for level, dashes in ((95, "-"), (92, ":")):
        ax.axvline(level, color=GREY, linestyle=dashes, linewidth=1)
    ax.set_yticks(range(len(names)), [textwrap.fill(name, 32) for name in names])
    ax.set_xticks([80, 85, 90, 95, 100], ["≤ 80", "85", "90", "95", "100"])
    ax.set(xlabel="Coverage (%)", ylim=(len(names) - 0.5, -0.5))
    ax.spines[["top", "right"]].set_visible(False)
    picture = BytesIO()
    figure.savefig(picture, format="png", dpi=130)
    alt = "The coverage of each cell, as a dot. The table below gives the lowest and the median."
    return f"![{alt}](data:image/png;base64,{base64.b64encode(picture.getvalue()).decode()})"


def coverage(*words: str) -> str:
    cells = _cells(" ".join(words))
    rows = cells.groupby("interval", sort=False)

    def per_cent(shares: pd.Series) -> pd.Series:
        return (100 * shares).round(1)

    columns = {
        "cells": rows.size(),
        "lowest": per_cent(rows["coverage"].min()),
        "median": per_cent(rows["coverage"].median()),
        "width": rows["width"].median().map(lambda width: f"{width:.2g}" if width else ""),
        "power": per_cent(rows["power"].mean()),
    }
    return f"{_figure(cells)}\n\n{_markdown(pd.DataFrame(columns).dropna(axis=1, how='all'))}"


def shortfalls() -> str:
    """How many cells there are, and each in which a default covers less than 92%."""
    cells = _results("coverage").query("method == 'default'")
    low = cells.query("coverage < 0.92")
    errors = (0.92 - low["coverage"]) / np.sqrt(0.92 * 0.08 / low["answered"])
    table = pd.DataFrame(
        {
            "interval": low["table"].map(_capital) + ": " + low["question"],
            "population": low["population"] + ", " + low["setting"],
            "coverage": (100 * low["coverage"]).round(1),
            "errors below 92": errors.round(1),
        }
    )
    count = f"The grid has {len(cells):,} cells, {cells['held_out'].sum()} of them held out."
    return f"{count} In these a default covers less than 92%:\n\n{_markdown(table)}"


def goodness() -> str:
    rates = _results("goodness").pivot_table("rejected", "family", "recording", sort=False)
    return _markdown((100 * rates).round(1))


def speed() -> str:
    names = {"rocbook_ms": "Ours (ms)", "peer": "Fastest peer", "peer_ms": "Peer (ms)"}
    table = _results("speed").rename(columns=names)
    return _markdown(table.map(lambda v: f"{v:,g}" if isinstance(v, float) else v))


def scaling() -> str:
    """For each call and size, the median and the slowest over the families, in milliseconds."""

    def typical_and_worst(seconds: pd.Series) -> str:
        times = dict.fromkeys(float(f"{1e3 * s:.2g}") for s in (seconds.median(), seconds.max()))
        return " / ".join("gave up" if np.isinf(time) else f"{time:,g}" for time in times)

    times = _results("scaling").dropna(subset="seconds")
    table = times.pivot_table("seconds", "call", "scores", typical_and_worst, sort=False)
    return _markdown(table.rename(columns="{:,}".format))


def sorts() -> str:
    return _markdown(_results("sorts"))


def memory() -> str:
    return _markdown(_results("memory").rename(columns={"peak_mb": "Peak (MB)"}))
