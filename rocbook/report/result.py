"""A finished report: its parts, and their order on the page."""

import os
import textwrap
from collections.abc import Iterator

import pandas as pd
from matplotlib.figure import Figure

from ..data import options
from . import figures, findings, formats, methods, saving, stard, tables
from .analysis import Analysis
from .document import Block, Heading, Paragraph, Table, numbered
from .phrases import listed

_CHECKLIST = (
    "A file cannot show how a study was run. These are the items of STARD (Bossuyt and others "
    "2015), with those that this report answers and those that only the author can."
)


def _data(table: Table | None) -> pd.DataFrame | None:
    return None if table is None else table.data.copy()


class Report:
    """What `report` returns. A notebook shows all of it, and `print` its Methods and Results.

    `methods` and `results` are paragraphs for a paper. `references` lists the works that they cite,
    and `notes` what the data did not allow, with the reasons.

    The table `subjects` says who was analysed and who left out, `areas` has each area with its
    interval, and `checklist` STARD's items. `comparisons` has each pair of scores, `accuracy` each
    cut-off's counts and rates, and `models` each fitted model; each is None if it would be empty.

    `omnibus` is the test that all areas are equal, or None. The dicts `curves` and `fits` hold each
    score's curve, and its fitted curve if it has one.
    """

    def __init__(self, analysis: Analysis) -> None:
        self._analysis = analysis
        self.methods = "\n\n".join(methods.paragraphs(analysis))
        self.results = "\n\n".join(findings.paragraphs(analysis))
        self.references = methods.references(self.methods + _CHECKLIST)
        self.notes = findings.notes(analysis)
        self.subjects = _data(tables.subjects(analysis))
        self.areas = _data(tables.areas(analysis))
        self.comparisons = _data(tables.comparisons(analysis))
        self.accuracy = _data(tables.accuracy(analysis))
        self.models = _data(tables.models(analysis))
        self.checklist = stard.checklist(analysis)
        self.omnibus = analysis.comparisons
        markers = {marker.score.column: marker for marker in analysis.markers}
        self.curves = {score: marker.curve for score, marker in markers.items()}
        self.fits = {score: m.fitted for score, m in markers.items() if m.fitted}

    def figure(self, name: str) -> Figure | None:
        """A new matplotlib figure: "scores", "roc", "areas" or "qq". None if the report has none.

        >>> report = rb.report(rb.datasets.load("asah"), label="poor_outcome", scores="wfns")
        >>> report.figure("roc").axes[0].get_ylabel()
        'Sensitivity'
        """
        options.choice("name", name, ("scores", "roc", "areas", "qq"))
        return next((p.figure() for p in figures.pictures(self._analysis) if p.name == name), None)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write a self-contained `.html` file, a `.docx` file, or a folder of figures and tables.

        In a folder, the files of an earlier report are replaced or removed. No other file is
        touched: if one is in the way, nothing is saved.
        """
        saving.writer(path)(numbered(self._blocks()))

    def _blocks(self) -> Iterator[Block]:
        analysis, settings = self._analysis, self._analysis.settings
        pictures = {picture.name: picture for picture in figures.pictures(analysis)}
        names = [marker.name for marker in analysis.markers]
        scores = listed(names) if len(names) <= 3 else f"{len(names)} scores"
        yield Heading(f"Accuracy of {scores} for {settings.outcome}", level=1)
        for heading, paragraphs in self._text().items():
            yield Heading(heading)
            yield from map(Paragraph, paragraphs)
        yield Heading("Tables and figures")
        yield from filter(
            None,
            [
                tables.subjects(analysis),
                pictures["scores"],
                tables.areas(analysis),
                pictures.get("roc"),
                pictures.get("areas"),
                tables.comparisons(analysis),
                tables.accuracy(analysis),
                tables.models(analysis),
                pictures.get("qq"),
            ],
        )
        yield Heading("Checklist")
        yield Paragraph(_CHECKLIST)
        rows = [["Item", "Topic", "Answered by"]]
        for item, topic, who, where in self.checklist.itertuples():
            rows.append([item, topic, f"{who}: {where}" if where else who])
        yield Table("checklist", "The STARD 2015 items, in brief.", rows, self.checklist)
        yield Heading("References")
        yield from map(Paragraph, self.references)

    def _text(self) -> dict[str, list[str]]:
        text = {"Methods": self.methods.split("\n\n"), "Results": self.results.split("\n\n")}
        return ({"Notes for the author": self.notes} if self.notes else {}) | text

    def __repr__(self) -> str:
        lines = (line for heading, text in self._text().items() for line in (heading, *text))
        plain = (line.replace("\N{MINUS SIGN}", "-").replace("≤", "<=") for line in lines)
        return "\n\n".join(textwrap.fill(line, 88, break_on_hyphens=False) for line in plain)

    def _repr_html_(self) -> str:
        return formats.html_fragment(numbered(self._blocks()))
