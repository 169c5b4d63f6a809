"""Which security tool should we use, at what setting, and how sure is that?

Each command has a function of the same name here. They load on first use, so that importing the
package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from detectrank.errors import InputError
from detectrank.model.result import Result
from detectrank.version import __version__

if TYPE_CHECKING:
    from detectrank.evaluate.alternatives import score_alternatives
    from detectrank.evaluate.compare import compare
    from detectrank.evaluate.draft_key import draft_key
    from detectrank.evaluate.efficiency import efficiency, efficiency_scores
    from detectrank.evaluate.example import example
    from detectrank.evaluate.explain import explain
    from detectrank.evaluate.formats import formats
    from detectrank.evaluate.gate import gate
    from detectrank.evaluate.priorities import priorities
    from detectrank.evaluate.roc import roc
    from detectrank.evaluate.survey import survey
    from detectrank.evaluate.tune import tune
    from detectrank.evaluate.weights import weights, write_tables
    from detectrank.model.saved import schema
    from detectrank.report.draft import write_draft
    from detectrank.report.publish import report

_HOMES = {
    "schema": "model.saved",
    "example": "evaluate.example",
    "compare": "evaluate.compare",
    "gate": "evaluate.gate",
    "roc": "evaluate.roc",
    "score_alternatives": "evaluate.alternatives",
    "tune": "evaluate.tune",
    "draft_key": "evaluate.draft_key",
    "efficiency": "evaluate.efficiency",
    "efficiency_scores": "evaluate.efficiency",
    "explain": "evaluate.explain",
    "formats": "evaluate.formats",
    "priorities": "evaluate.priorities",
    "report": "report.publish",
    "survey": "evaluate.survey",
    "weights": "evaluate.weights",
    "write_draft": "report.draft",
    "write_tables": "evaluate.weights",
}

__all__ = [
    "InputError",
    "__version__",
    "compare",
    "draft_key",
    "efficiency",
    "efficiency_scores",
    "example",
    "explain",
    "formats",
    "gate",
    "priorities",
    "report",
    "roc",
    "schema",
    "score_alternatives",
    "survey",
    "tune",
    "weights",
    "write_draft",
    "write_tables",
]

# Importing a subpackage for the first time binds its name here. Two of them share a name with a
# function, so that is done now and undone, which leaves the names to the functions.
for _name in ("report", "survey"):
    import_module(f"{__name__}.{_name}")
    del globals()[_name]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES[name]}"), name)


def __dir__() -> list[str]:
    return __all__


def _render(result: Result, form: str) -> str:
    from detectrank.report.publish import render

    return render(result, form)


Result.render = _render
