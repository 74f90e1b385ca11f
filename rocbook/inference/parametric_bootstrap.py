"""Draw new studies from the fitted model, censor them as the data were, and fit them again.

A long group is drawn as a table of counts on its condensed rows, which costs as little at any size.
"""

from dataclasses import replace

import numpy as np
from scipy.special import expit

from ..data.censoring import censor_like, recorded_law
from ..data.group import Group
from ..data.resampling import draw_tables
from ..data.study import Study
from ..families.condensed import LONG_GROUP, condensed
from ..families.populations import Populations
from ..numerics import blocks
from ..numerics.arrays import Array
from . import bootstrap
from .draws import Draws
from .method import Questions, Sampling, unless_one_fit


def _expected_rows(populations: Populations, which: int, data: Group) -> Group | None:
    """How the model spreads a long group over a few hundred rows."""
    if data.size < LONG_GROUP:
        return None
    if (ratings := populations.categories) is not None:
        return populations.table(which, ratings, ratings)
    logits = np.linspace(-1, 1, 200 * int(np.sqrt(data.size))) * (np.log(data.size) + 5)
    scores, chances = populations.ppf(which, expit(logits)), expit(logits) * expit(-logits)
    reached = np.isfinite(scores) & (scores != 0)  # part of a Box-Cox law matches no score
    law = Group(scores[reached], chances[reached] / chances[reached].sum(), is_sorted=True)
    law = recorded_law(law, data.tally)
    return condensed(replace(law, weights=law.counts * data.size))


def draw(questions: Questions, count: int, rng: np.random.Generator) -> Draws:
    (question,) = questions
    fitted, groups = question.curve, question.curve.study.groups
    tables = [_expected_rows(fitted.populations, g, groups[g]) for g in (0, 1)]
    rows = sum(t.length if t else int(g.size) for t, g in zip(tables, groups, strict=True))
    blocks.require_room(rows, blocks.MOST_SCORES, "scores", "Use the empirical curve.")

    def replicates(which: int, studies: int) -> Group:
        size = int(groups[which].size)
        if table := tables[which]:
            return draw_tables(table, size, studies, rng)
        scores = fitted.populations.draw(which, (studies, size), rng)
        return censor_like(scores, groups[which].tally, rng)

    def measure(studies: int) -> Array:
        study = Study.of_groups(replicates(0, studies), replicates(1, studies), fitted.levels)
        return question.measure(fitted.on(study))

    draws = Draws.of(map(measure, blocks.block_sizes(count, max(rows, 32))))
    return bootstrap.corrected(draws, questions)


METHOD = Sampling(
    "parametric_bootstrap",
    f"The parametric bootstrap (Efron and Tibshirani 1993), {bootstrap.CORRECTIONS}",
    unless_one_fit,
    draw,
)
