"""The Methods. Each method and its reference is read from a result, so none is named in vain."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from importlib.resources import files
from typing import Any

import rocbook as rb

from .analysis import FIT_RESAMPLES, MOST_RATINGS, Analysis
from .phrases import family, kind_of_curve, listed


def _cited(reference: str) -> str:
    """A reference as it reads in the middle of a sentence."""
    return re.sub(r"^(The|Generalised|Profile|Percentiles)\b", lambda m: m[0].lower(), reference)


def _used(lead: str, uses: Iterable[tuple[str, str, str]]) -> Iterator[str]:
    """A sentence for each (method, reference) in use, which says for what if there are several."""
    purposes = defaultdict(list)
    for purpose, method, reference in uses:
        purposes[method, reference].append(purpose)
    for (method, reference), own in purposes.items():
        which = f" ({', '.join(dict.fromkeys(own))})" if len(purposes) > 1 else ""
        yield f'{lead}{which} used the "{method}" method: {_cited(reference)}.'


def _intervals(lead: str, results: Iterable[tuple[str, Any]]) -> Iterator[str]:
    return _used(lead, ((name, found.method, found.reference) for name, found in results if found))


def _derivation(analysis: Analysis) -> Iterator[str]:
    """How the curves came from the subjects, if not by plain counting."""
    settings, name = analysis.settings, analysis.settings.name
    if settings.time is not None:
        yield (
            f"Subjects {settings.group('≠')} were the negative group, which makes the curve "
            "cumulative/dynamic (Heagerty, Lumley and Pepe 2000). Those who were censored by then "
            "were in neither. The rest were weighted by the inverse of their chance of remaining "
            "uncensored (Uno and others 2007), estimated as by Kaplan and Meier (1958). This "
            "assumes that censoring was unrelated to the scores and to the time of the event."
        )
    if settings.covariates:
        terms = (
            f"{name(column)} ({'linear' if levels is None else 'in categories'})"
            for column, levels in analysis.markers[0].curve.design.categories.items()
        )
        yield (
            f"Curves were adjusted for {listed(terms)} as by Janes and Pepe (2009): each score was "
            "regressed on the covariates in the negative group, with a constant spread, and the "
            "residuals of both groups were compared. Thresholds therefore depend on the covariates."
        )
    if settings.fold is not None:
        yield (
            f"Scores were compared only within a fold of the cross-validation "
            f"({name(settings.fold)}), and the folds' curves were averaged with equal weights."
        )
    if settings.sampling_weight is not None:
        weights = name(settings.sampling_weight)
        yield f"Each subject was weighted by its inverse chance of selection ({weights})."
    if settings.strata is not None:
        yield f"Intervals and tests allowed for sampling within strata ({name(settings.strata)})."


def _design(analysis: Analysis) -> Iterator[str]:
    settings, markers = analysis.settings, analysis.markers
    if settings.time is not None:
        yield f"The outcome was a time to an event, recorded in {settings.name(settings.time)}."
    yield f"Subjects with {settings.group('=')} were the positive group."
    for direction in ("higher", "lower"):
        if names := [m.name for m in markers if m.score.direction == direction]:
            yield f"{direction.title()} values of {listed(names)} were taken to point to it."
    yield from _derivation(analysis)
    if settings.weight is not None:
        yield f"Each row was weighted by its number of subjects ({settings.name(settings.weight)})."
    if any(marker.curve.study.omitted for marker in markers):
        yield "Subjects with a missing entry were left out of each analysis that needed it."
    if settings.cluster is not None:
        yield f"Intervals and tests allowed for clustering by {settings.name(settings.cluster)}."
    if names := [m.name for m in markers if m.curve.study.is_censored]:
        yield (
            f"Some values of {listed(names)} were {settings.censoring}-censored, so their "
            "distributions were estimated as by Kaplan and Meier (1958)."
        )


def _areas(analysis: Analysis) -> Iterator[str]:
    markers, tests = analysis.markers, analysis.comparisons
    yield (
        f"Discrimination was measured by the area under the {kind_of_curve(analysis.settings)} "
        "receiver operating characteristic (ROC) curve, a tie counting one half (Hanley and "
        "McNeil 1982). Confidence intervals (CI) are two-sided, at 95%."
    )
    yield from _intervals("Intervals for the area", ((m.name, m.interval) for m in markers))
    yield from _intervals("The curve's pointwise band", ((m.name, m.band) for m in markers))
    if tests is None:
        return
    yield "Areas were compared as paired, on the subjects who had every score."
    references = tests.pairs.attrs["reference"]
    if own := markers[0].interval:  # a difference may build on what has just been cited
        references = {m: r.replace(f"of {own.reference}", "of each") for m, r in references.items()}
    pairs = (
        (" against ".join(map(analysis.settings.name, pair)), method, references[method])
        for pair, method in tests.pairs["method"].items()
    )
    yield from _used("Differences between two areas", pairs)
    if len(markers) > 2:
        yield "Their p-values, but not their intervals, were adjusted as by Holm (1979)."
        yield from _intervals("The test that all areas are equal", [("", tests)])


def _cutoffs(analysis: Analysis) -> Iterator[str]:
    settings = analysis.settings
    cutoffs = [(marker, cutoff) for marker in analysis.markers for cutoff in marker.cutoffs]
    chosen = "was chosen on the same data,"
    rules = {
        "given": "was given beforehand",
        "specificity": f"{chosen} as the most sensitive with a specificity of at least "
        f"{settings.specificity}",
        "cost": f"{chosen} for the least expected cost at a prevalence of {settings.prevalence}, "
        f"with a miss costing {settings.cost_ratio} times as much as a false alarm",
        "youden": f"{chosen} to maximise the index of Youden (1950)",
    }
    for rule, how in rules.items():
        if names := dict.fromkeys(m.name for m, cutoff in cutoffs if cutoff.rule == rule):
            yield f"For {listed(names)}, a cut-off {how}."
    if names := dict.fromkeys(m.name for m, cutoff in cutoffs if cutoff.is_fitted):
        yield f"Where censoring hid a cut-off ({listed(names)}), the fitted model stood in."
    tables = [cutoff.accuracy for _, cutoff in cutoffs if cutoff.accuracy is not None]
    rates = (
        (measure, method, table.attrs["reference"][method])
        for table in tables
        for measure, method in table.loc["sensitivity":, "method"].items()
    )
    yield from _used("Intervals at a cut-off", rates)
    if tables and any(cutoff.rule != "given" for _, cutoff in cutoffs):
        yield "These intervals treat the cut-off as fixed."
    if tables and settings.prevalence is not None:
        share = "that of the sample" if settings.prevalence == "sample" else settings.prevalence
        yield f"For predictive values the prevalence was taken to be {share}."
    lead = "The interval for the sensitivity at the target, which lets the cut-off vary,"
    yield from _intervals(lead, ((m.name, cutoff.at_target) for m, cutoff in cutoffs))
    if corrected := [(m, cutoff.optimism) for m, cutoff in cutoffs if cutoff.optimism]:
        resamples = " or ".join(dict.fromkeys(str(m.optimism_resamples) for m, _ in corrected))
        yield (
            f"The optimism of a chosen cut-off was estimated from {resamples} bootstrap resamples, "
            f"each choosing its own: {corrected[0][1].reference}."
        )


def _models(analysis: Analysis) -> Iterator[str]:
    markers = analysis.markers
    if ranked := [m for m in markers if m.candidates]:
        candidates = listed(map(family, ranked[0].candidates))
        yield (
            f"For {listed(m.name for m in ranked)}, a model was sought on the same data among the "
            f"{candidates} families: that of least AIC (Akaike 1974), if a test of fit "
            "rejected it in neither group at 5%. No interval allows for this choice."
        )
    fits = [(marker, marker.fitted) for marker in markers if marker.fitted]
    if named := [(marker, fitted) for marker, fitted in fits if not marker.candidates]:
        why = "specified beforehand"
        if analysis.settings.family == "auto":
            why = f"used, as the scores were categories or took at most {MOST_RATINGS} values"
        names = listed(marker.name for marker, _ in named)
        yield f"For {names}, the {family(named[0][1].family)} model was {why}."
    if fits:
        yield "Models were fitted by maximum likelihood."
    if test := next((marker.fit_test for marker in markers if marker.fit_test), None):
        yield (
            f"Fit was judged by the Kolmogorov-Smirnov distance, with {FIT_RESAMPLES} simulated "
            f"samples: {test.reference}."
        )
    intervals = ((marker.name, marker.fitted_interval) for marker in markers)
    yield from _intervals("Intervals for a model's area", intervals)


def paragraphs(analysis: Analysis) -> list[str]:
    found = [" ".join(part(analysis)) for part in (_design, _areas, _cutoffs, _models)]
    return [*filter(None, found), f"The analysis used rocbook {rb.__version__}, for Python."]


def references(text: str) -> list[str]:
    """The full entry of each work that the text cites by its first author and year."""
    entries = files(__package__).joinpath("references.txt").read_text("utf-8").splitlines()
    pattern = r"^([^,]+),.*? \((\d{4})\)\..*"
    return [e for e in entries if re.search(re.sub(pattern, r"\1[^\\d;:.(]*\\(?\2", e), text)]
