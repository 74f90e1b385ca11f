"""The settings with which every chapter begins."""

import sys
from typing import Any

import matplotlib.pyplot as plt
import numpy as np
import pandas as pd
from matplotlib.axes import Axes
from matplotlib.collections import Collection
from matplotlib.colors import to_rgba_array
from matplotlib.figure import Figure

from . import plot


def start() -> None:
    """Set the figure style, and print numbers to a readable number of digits.

    A figure's text form becomes a checksum of the numbers drawn, so that a test which compares
    outputs notices a changed figure.

    >>> with pd.option_context("display.precision", 6), np.printoptions():
    ...     rb.notebook.start()
    """
    plt.close(plt.figure())  # starts the backend, which would otherwise undo the settings below
    plot.use_style()
    np.set_printoptions(precision=4, suppress=True, legacy="1.25")
    pd.set_option("display.precision", 4)
    pd.set_option("display.max_colwidth", None)
    pd.set_option("display.max_columns", 30)
    pd.set_option("display.width", 96)  # a line of the printed book
    pd.set_option("display.html.use_mathjax", False)  # a dollar sign in a table is text
    if "IPython" in sys.modules and (shell := sys.modules["IPython"].get_ipython()):
        text = shell.display_formatter.formatters["text/plain"]
        text.float_precision = "%.6g"
        text.for_type(Figure, lambda figure, printer, _: printer.text(describe(figure)))


def _drawn_numbers(ax: Axes) -> list[Any]:
    def of_collection(collection: Collection) -> list[Any]:
        shading = [] if collection.get_array() is None else [collection.get_array()]
        paths = (path.vertices for path in collection.get_paths())
        return [collection.get_offsets(), *shading, *paths]

    return [
        *(line.get_xydata() for line in ax.lines),
        *(patch.get_patch_transform().transform(patch.get_path().vertices) for patch in ax.patches),
        *(numbers for collection in ax.collections for numbers in of_collection(collection)),
        *(image.get_array() for image in ax.images),
    ]


def _colours(ax: Axes) -> list[Any]:
    """Without them, a figure would be the same with its two groups exchanged."""
    return [
        *(to_rgba_array(line.get_color()) for line in ax.lines),
        *(to_rgba_array(patch.get_facecolor()) for patch in ax.patches),
        *(to_rgba_array(collection.get_facecolor()) for collection in ax.collections),
    ]


def _checksum(arrays: list[Any]) -> str:
    """A sum of compressed values, weighted by place: rounding noise leaves six digits alone."""
    total = 0.0
    for place, array in enumerate(arrays):
        values: Any = np.ma.filled(np.ma.asarray(array, float), np.nan).ravel()
        if (values := values[np.isfinite(values)]).size:
            weights = (2 + np.sin(np.arange(1, values.size + 1))) * (2 + np.cos(place))
            total += np.mean(np.arcsinh(100 * values) * weights)
    return f"{round(total, 9) + 0.0:.6g}"


def _words(ax: Axes) -> list[str]:
    legend = ax.get_legend()
    texts = [*ax.texts, *([] if legend is None else legend.get_texts())]
    words = [ax.get_title(), ax.get_xlabel(), ax.get_ylabel(), *(t.get_text() for t in texts)]
    for name, axis in (("x", ax.xaxis), ("y", ax.yaxis)):
        if axis.get_scale() != "linear":
            words.append(f"{axis.get_scale()} {name}")
        ticks = (label.get_text() for label in axis.get_ticklabels())
        words += [tick for tick in ticks if tick[:1].isalpha()]
    return [word for word in words if word]


def describe(figure: Figure) -> str:
    """A figure as text: for each panel, a checksum of its numbers and colours, and its words.

    >>> rb.notebook.describe(rb.plot.roc_axes().figure)
    '<Figure: [55.4787] | False positive rate | True positive rate>'
    """
    panels = []
    for ax in figure.axes:
        checksum = _checksum([*_drawn_numbers(ax), *_colours(ax), ax.get_xlim(), ax.get_ylim()])
        panels.append(" | ".join([f"[{checksum}]", *_words(ax)]))
    return f"<Figure: {'; '.join(panels)}>"
