"""A chosen cut-off's optimism, against the true loss."""

import numpy as np
import pytest

import rocbook as rb

from ..support import model_of


def test_optimism_recovers_most_of_the_true_loss():
    model = model_of("normal")
    batch = model.sample(25, 25, 150, rng=8)
    result = batch.optimism(n_resamples=100)
    truth = model.at(result.apparent.threshold).index.mean()
    assert abs(result.corrected.index.mean() - truth) < (result.apparent.index.mean() - truth) / 2


def test_binning_a_long_study_hardly_changes_the_correction(monkeypatch):
    rng = np.random.default_rng(0)
    curve = rb.roc(negative=rng.normal(size=3000), positive=rng.normal(1, size=3000))
    binned = curve.optimism()
    monkeypatch.setattr("rocbook.inference.optimism.binned", lambda curve: curve.study)
    full = curve.optimism()
    loss = full.apparent.index - full.corrected.index
    assert binned.corrected.index == pytest.approx(full.corrected.index, abs=loss / 4)
