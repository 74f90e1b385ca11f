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


def test_with_nothing_to_derive_a_derived_curve_has_the_plain_optimism():
    rng = np.random.default_rng(0)
    y, ones = np.arange(200) % 2, np.ones(200)
    score = y + rng.normal(size=200)
    curves = [rb.roc(y, score, **design) for design in ({}, {"fold": ones}, {"strata": ones})]
    curves.append(rb.survival_roc(3 - 2 * y, score, event=ones, horizon=2))
    results = [curve.optimism() for curve in curves]
    plain, *derived = (result.apparent.index - result.corrected.index for result in results)
    assert derived == pytest.approx([plain] * 3, rel=0.15)


def test_small_folds_lose_no_resample():
    y, score = np.arange(40) % 2, np.random.default_rng(0).normal(size=40)
    assert rb.roc(y, score + y, fold=np.arange(40) // 4).optimism().failures == 0
