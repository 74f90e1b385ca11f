"""What the package as a whole promises."""

import re
import subprocess
import sys
from pathlib import Path

import pytest

import rocbook as rb


def test_importing_loads_nothing_heavy():
    code = (
        "import sys, rocbook; print({'sympy', 'matplotlib', 'pandas', 'joblib'} & set(sys.modules))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"


LAYERS = ["numerics", "errors", "data", "results", "families", "inference", "curves"]
LAYERS += ["surfaces", "studies", "plot"]
PACKAGE = Path(rb.__file__).parent


@pytest.mark.parametrize("layer", LAYERS)
def test_imports_point_down(layer):
    files = [*PACKAGE.glob(f"{layer}/*.py"), *PACKAGE.glob(f"{layer}.py")]
    assert files
    for path in files:
        dots = r"\." * len(path.relative_to(PACKAGE).parts)
        imported = re.findall(rf"from {dots}(\w+)", path.read_text("utf-8"))
        assert set(imported) <= set(LAYERS[: LAYERS.index(layer)]), path


STATISTICAL = {
    rb: "roc model_roc fit compare compare_all compare_tests compare_families power sample_size "
    "simulate lindley power_lindley extended_power_lindley adjusted_roc regress survival_roc "
    "concordance surface model_surface readers",
    rb.Curve: "auc tpr fpr at youden best_cutoff partial_auc average_precision",
    rb.EstimatedCurve: "confidence_band accuracy",
    rb.EmpiricalCurve: "placements auc_bounds standard_error optimism",
    rb.FittedCurve: "aic unbiased_auc parameters goodness_of_fit",
}


@pytest.mark.parametrize("owner", STATISTICAL, ids=lambda owner: owner.__name__)
def test_each_statistical_call_names_its_chapter_and_its_source(owner):
    for name in STATISTICAL[owner].split():
        text = getattr(owner, name).__doc__
        assert re.search(r"[Cc]hapters?\s+\d+", text) and re.search(r"\(\d{4}\)", text), name


def test_no_class_inherits_from_another_by_two_paths():
    classes = [kind for kind in map(vars(rb).get, rb.__all__) if isinstance(kind, type)]
    for kind in {base for public in classes for base in public.__mro__}:
        reached = [own for base in kind.__bases__ for own in base.__mro__]
        own = [base for base in reached if base.__module__.startswith("rocbook")]
        assert len(own) == len(set(own)), kind
