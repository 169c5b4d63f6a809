"""A panel's criteria, judgments and notes, in words."""

from detectrank.errors import InputError, listed, quoted
from detectrank.methods.metrics import RANKING_METRICS
from detectrank.model.panel import CR_LIMIT
from detectrank.model.panel_notes import (
    AbsentExperts,
    LimitFromAnswers,
    NobodyAccepted,
    PanelNote,
    StricterThanAsked,
    UnnamedExperts,
    Unweighable,
)
from detectrank.model.scenario import study_heading


def judgment_words(a: str, b: str, ratio: float) -> str:
    """Return a judgment as "Recall 3x Precision" or "Recall = Precision"."""
    if ratio < 1:
        a, b, ratio = b, a, 1 / ratio
    return f"{study_heading(a)} {'=' if ratio == 1 else f'{ratio:.3g}x'} {study_heading(b)}"


def note_text(note: PanelNote) -> str:
    match note:
        case AbsentExperts():
            count = f"{len(note.experts):,} of the {note.panel_size:,} experts"
            return f"{note.scenario}: there are no answers from {count} ({listed(note.experts)})."
        case LimitFromAnswers():
            return (
                f"The consistency limit of {note.cr_limit:g} comes from the saved answers. For the "
                f"usual one, pass --cr-limit {CR_LIMIT:g}."
            )
        case StricterThanAsked():
            return (
                f"The questionnaire told respondents to aim below {note.asked:g}, so the limit of "
                f"{note.cr_limit:g} may reject answers that it called consistent."
            )
        case UnnamedExperts():
            return (
                "The answers name no experts, so they are numbered by row. Familiarity rows were "
                "matched by timestamp where both tables have only that, and otherwise by that "
                "number."
            )
        case Unweighable():
            return (
                f"compare --weights cannot weigh {listed(note.criteria)}, unless you give each "
                "tool's figure with --criteria. It works out these metrics itself: "
                f"{', '.join(RANKING_METRICS)}. Specificity is 1 minus the false-positive rate."
            )


def refusal(failure: NobodyAccepted) -> InputError:
    cause = (
        f"nobody is accepted in scenario {quoted(failure.scenario)}: the lowest consistency "
        f"ratio is {failure.cr:.3f} (expert {quoted(failure.expert)}), "
        f"and it must be under {failure.cr_limit:g}"
    )
    revisit = "the answers"
    if hint := failure.reconsider:
        given, suggested = (
            judgment_words(hint.a, hint.b, each) for each in (hint.given, hint.suggested)
        )
        revisit = f"{given} ({suggested} would give {hint.cr:.3f})"
    return InputError(cause, f"Reconsider {revisit}, or raise --cr-limit")
