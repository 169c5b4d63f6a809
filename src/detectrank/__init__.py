"""Which security tool should we use, at what setting, and how sure is that?

Each command has a function of the same name here. They load on first use, so that importing the
package costs next to nothing.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from detectrank.errors import InputError as InputError
from detectrank.model.result import Result as Result
from detectrank.version import __version__ as __version__

_NAMES_BY_MODULE = {
    "api.alternatives": "score_alternatives",
    "api.compare": "compare",
    "api.draft_key": "draft_key write_draft",
    "api.efficiency": "efficiency efficiency_scores",
    "api.example": "example",
    "api.explain": "explain",
    "api.formats": "formats",
    "api.gate": "gate",
    "api.marking": "merge_keys next_rows review_key",
    "api.priorities": "Prioritised priorities",
    "api.report": "report",
    "api.roc": "Curve roc",
    "api.scorer": "scorer",
    "api.survey": "survey",
    "api.tune": "tune",
    "api.update_key": "import_marks update_key",
    "api.weights": "weights write_tables",
    "model.efficiency": "Efficiency",
    "model.evaluation": "Counts Evaluation Placing Ranking Tool",
    "model.explanation": "Explanation",
    "model.gate": "Gate",
    "model.marking": "Agreement ReviewPage",
    "model.key_update": "KeyUpdate",
    "model.panel": "Panel",
    "model.saved": "schema",
    "model.draft": "Draft",
    "model.tuning": "Tuning",
    "model.verdict": "Verdict",
}
_MODULES = {name: module for module, names in _NAMES_BY_MODULE.items() for name in names.split()}

if TYPE_CHECKING:
    from detectrank.api.alternatives import score_alternatives as score_alternatives
    from detectrank.api.compare import compare as compare
    from detectrank.api.draft_key import draft_key as draft_key
    from detectrank.api.draft_key import write_draft as write_draft
    from detectrank.api.efficiency import efficiency as efficiency
    from detectrank.api.efficiency import efficiency_scores as efficiency_scores
    from detectrank.api.example import example as example
    from detectrank.api.explain import explain as explain
    from detectrank.api.formats import formats as formats
    from detectrank.api.gate import gate as gate
    from detectrank.api.marking import merge_keys as merge_keys
    from detectrank.api.marking import next_rows as next_rows
    from detectrank.api.marking import review_key as review_key
    from detectrank.api.priorities import Prioritised as Prioritised
    from detectrank.api.priorities import priorities as priorities
    from detectrank.api.report import report as report
    from detectrank.api.roc import Curve as Curve
    from detectrank.api.roc import roc as roc
    from detectrank.api.scorer import scorer as scorer
    from detectrank.api.survey import survey as survey
    from detectrank.api.tune import tune as tune
    from detectrank.api.update_key import import_marks as import_marks
    from detectrank.api.update_key import update_key as update_key
    from detectrank.api.weights import weights as weights
    from detectrank.api.weights import write_tables as write_tables
    from detectrank.model.draft import Draft as Draft
    from detectrank.model.efficiency import Efficiency as Efficiency
    from detectrank.model.evaluation import Counts as Counts
    from detectrank.model.evaluation import Evaluation as Evaluation
    from detectrank.model.evaluation import Placing as Placing
    from detectrank.model.evaluation import Ranking as Ranking
    from detectrank.model.evaluation import Tool as Tool
    from detectrank.model.explanation import Explanation as Explanation
    from detectrank.model.gate import Gate as Gate
    from detectrank.model.key_update import KeyUpdate as KeyUpdate
    from detectrank.model.marking import Agreement as Agreement
    from detectrank.model.marking import ReviewPage as ReviewPage
    from detectrank.model.panel import Panel as Panel
    from detectrank.model.saved import schema as schema
    from detectrank.model.tuning import Tuning as Tuning
    from detectrank.model.verdict import Verdict as Verdict
else:  # hidden from type checkers, so that they reject a misspelt name
    __all__ = ["InputError", "Result", "__version__", "plugins", *_MODULES]

    def __getattr__(name: str) -> Any:
        if name == "plugins":
            return import_module(f"{__name__}.plugins")
        if name not in _MODULES:
            raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{__name__}.{_MODULES[name]}"), name)

    def __dir__() -> list[str]:
        return __all__


def _render(result: Result, form: str) -> str:
    from detectrank.render.publish import render

    return render(result, form)


def _tabulate(result: Result) -> Any:
    from detectrank.render.frame import to_frame
    from detectrank.render.publish import document_of

    return to_frame(document_of(result))


Result.render, Result.tabulate = _render, _tabulate
