"""From a file or a table to a paper's Methods and Results (chapter 23).

`reading` gets the columns, `analysis` puts them through the library's public calls, and
`methods`, `findings`, `tables` and `figures` describe what came back. `result` puts those parts
in order, as a `document` that `formats` writes.
"""

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from .settings import FileFormat, Settings, column_names, describe_outcome, describe_scores

if TYPE_CHECKING:
    from .result import Report


def report(
    data: Any,
    *,
    label: str | None = None,
    scores: Any,
    pos_label: Any = None,
    direction: Any = "higher",
    cutoffs: Mapping[str, Any] | None = None,
    specificity: float | None = None,
    prevalence: float | str | None = None,
    cost_ratio: float | None = None,
    family: Any = "auto",
    weight: str | None = None,
    event: Any = None,
    censoring: str = "right",
    time: str | None = None,
    horizon: float | None = None,
    cluster: str | None = None,
    covariates: Any = None,
    fold: str | None = None,
    sampling_weight: str | None = None,
    strata: str | None = None,
    nan_policy: str = "omit",
    names: Mapping[str, str] | None = None,
    separator: str | None = None,
    decimal: str | None = None,
    thousands: str | None = None,
    encoding: str = "utf-8",
    skip_rows: int = 0,
    sheet: str | int = 0,
) -> "Report":
    """Analyse a study of one or many scores, and write it up; see chapter 23.

    The checklist follows STARD, by Bossuyt and others (2015). A report can have a `time`,
    `covariates`, a `fold`, a sampling design or censored scores, but only one of these. With any
    of the first four it fits no model.

    Parameters
    ----------
    data : table, or the path of a CSV or Excel file
        A file's header is the first row that holds the names of the columns given here.
    label : str, optional
        The column of the two groups, unless the outcome is a `time`. Names match whatever their
        case and surrounding spaces.
    scores : str or list of str
        The columns to judge. Several are compared as paired.
    pos_label, nan_policy
        As in `roc`, except that incomplete rows are by default left out, and counted.
    direction : {"higher", "lower"}
        One word, or a list or dict with one for each score.
    cutoffs : dict of score to number or list, optional
        Cut-offs that were fixed beforehand.
    specificity : float, optional
        Adds the most sensitive cut-off that reaches it. A score with neither this nor `cutoffs`
        gets Youden's cut-off.
    prevalence : float or "sample", optional
        Adds predictive values, as in `accuracy`.
    cost_ratio : float, optional
        How many false alarms one miss is worth. Adds the cheapest cut-off at the `prevalence`.
    family : "auto", a family, or None
        "auto" takes the family of least AIC, unless the test of fit rejects it.
    weight, cluster : str, optional
        The columns that count each row's subjects, and that name the rows that belong together.
    event : str, optional
        The column with 1 for an observed score and 0 for a censored one; or one for each score.
        If it is the outcome that is censored, as when a marker is to predict death, give `time`.
    censoring : {"right", "left"}
        Whether a censored score is truly higher or lower than recorded.
    time, horizon : str and float, optional
        In place of `label`, the column of how long each subject was followed, and the time by
        which an event makes a subject positive. `event` is then the column with 1, or
        `pos_label`, where the event was seen. See `survival_roc`, and chapter 30.
    covariates : str or list of str, optional
        The columns to adjust for, as in `adjusted_roc`. Numbers enter linearly, and words as
        categories. The only cut-off is then that for a `specificity`.
    fold, sampling_weight, strata : str, optional
        The columns of a cross-validation's folds, or of a sampling design, as in `roc`.
    names : dict of column to str, optional
        What to call the label and the scores in the text, the tables and the figures.
    decimal, thousands : str, optional
        The marks in numbers that are held as text. "1,069" is refused until `thousands` is set.
    separator, encoding, skip_rows, sheet : optional
        How a file was saved. The separator and the header are found without them.

    Examples
    --------
    >>> file = rb.datasets.path("asah")
    >>> report = rb.report(file, label="poor_outcome", scores=["s100b", "wfns"], family=None)
    >>> report.areas[["auc", "low", "high", "method"]].round(3)
             auc    low   high method
    score
    s100b  0.731  0.617  0.822  logit
    wfns   0.824  0.734  0.888  logit
    >>> file = rb.datasets.path("mayo")
    >>> report = rb.report(file, time="days", event="death", horizon=1826, scores="score5")
    >>> report.areas["auc"].round(3).item()
    0.915
    """
    from .analysis import analyse  # these load pandas and matplotlib
    from .reading import read_columns
    from .result import Report

    label, event = describe_outcome(label, time, event, horizon)
    settings = Settings(
        label=label,
        scores=describe_scores(scores, direction, event, cutoffs or {}),
        pos_label=pos_label,
        specificity=specificity,
        prevalence=prevalence,
        cost_ratio=cost_ratio,
        family=family,
        weight=weight,
        censoring=censoring,
        cluster=cluster,
        nan_policy=nan_policy,
        names=names or {},
        time=time,
        horizon=horizon,
        covariates=column_names(covariates),
        fold=fold,
        sampling_weight=sampling_weight,
        strata=strata,
    )
    saved_as = FileFormat(separator, decimal, thousands, encoding, skip_rows, sheet)
    return Report(analyse(read_columns(data, settings, saved_as), settings))
