"""What each column of a score table is for."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from math import isfinite

import polars as pl

from detectrank import limits
from detectrank.errors import listed
from detectrank.model.names import normalise
from detectrank.model.notes import Problem
from detectrank.readers.scores import features, headings, kinds
from detectrank.readers.scores.cells import cells_of, check_filled
from detectrank.readers.scores.contents import Contents, contents_of
from detectrank.readers.scores.events import place_of
from detectrank.readers.scores.held import each_alone, with_columns_held
from detectrank.readers.scores.kinds import CandidateColumn, Reason
from detectrank.readers.scores.labels import Labelling
from detectrank.readers.scores.predictions import Answers
from detectrank.readers.tables.header import IsHeader, has
from detectrank.readers.tables.table import InputTable

_LOOKED_AT_FIRST = limits.TOOLS.most + 50


@dataclass(frozen=True, kw_only=True)
class ScoreOptions:
    """What the user said of a score table."""

    label: str = "label"
    labelling: Labelling = field(default_factory=Labelling)
    score: Sequence[str] = ()
    group: str | None = None
    weights_are_counts: bool = False
    # Whether a column was given a direction or a threshold, so that its numbers are no labels.
    is_scored: Callable[[str], bool] = lambda _: False

    def is_header(self) -> IsHeader:
        """Return the test for a table of labels, of scores with ids, or of both."""
        labelled, with_ids = has(self.label), has("id")
        return lambda cells: sum(map(bool, cells)) > 1 and (labelled(cells) or with_ids(cells))


@dataclass(frozen=True, kw_only=True)
class ColumnRoles:
    """Columns by the table's own names."""

    table: InputTable
    context: dict[str, str]  # those of label, category, weight, group, time and tool that are there
    attacks: Mapping[str, bool]  # whether each label, as it is spelled, means attack
    unknown: dict[str, int]  # the labels that tell no truth, each with its number of rows
    detectors: list[str] = field(default_factory=list)
    predictions: dict[str, Answers] = field(default_factory=dict)
    confidences: dict[str, str] = field(default_factory=dict)  # each with its predictions
    left_out: dict[str, Reason] = field(default_factory=dict)
    problems: dict[str, list[Problem]] = field(default_factory=dict)

    @property
    def counted_by(self) -> dict[str, str]:
        """The context that counting needs."""
        return {
            r: column for r, column in self.context.items() if r not in ("time", "stream", "tool")
        }


def find_roles(
    table: InputTable,
    options: ScoreOptions,
    attacks: Mapping[str, bool] | None = None,
    left_out: Mapping[str, Reason] | None = None,
) -> ColumnRoles:
    """Return the role of each column, which neither the order of the rows nor the engine changes.

    `attacks` are another table's labels, for one that has none. `left_out` is already settled.
    """
    context = _context(table, options)
    label = context.get("label")
    candidates = _candidates(table, options, context)
    described = [] if options.score else features.features_among(candidates)
    left_out = {**dict.fromkeys(described, "feature"), **(left_out or {})}
    in_question = [c for c in candidates if c not in left_out]
    if options.score:
        limits.TOOLS.check(len(in_question), table.source.label)
    elif later := in_question[_LOOKED_AT_FIRST:]:  # the first columns may prove too many tools
        find_roles(table, options, attacks, {**left_out, **dict.fromkeys(later, "text")})
    table = with_columns_held(table, in_question, label)
    cells = cells_of(table)
    settled = {name: kinds.reason_by_type(table, name) for name in in_question} | left_out
    table.hold_first_cells(c for c in in_question if not settled[c])
    unsettled = [c for c in candidates if not settled[c] and not kinds.is_plainly_scores(table, c)]
    labels, contents = contents_of(cells, unsettled, label)
    unknown: dict[str, int] = {}
    if label:
        check_filled(table, label, list(labels))
        unknown = {x: rows for x, rows in labels.items() if x and options.labelling.is_unknown(x)}
        known = [x for x in labels if x and x not in unknown]
        attacks = options.labelling.attacks(known, table.source.label, place_of(label))
    roles = ColumnRoles(table=table, context=context, attacks=attacks or {}, unknown=unknown)
    if time := context.get("time"):
        roles.left_out[time] = "time"
    if not options.score:
        roles.left_out.update((name, "unnamed") for name in table.columns if name in table.unnamed)
    needs_all_answers = any(kinds.may_be_confidence(*each) for each in contents.items())
    alone = each_alone(table, [c for c, held in contents.items() if held.are_whole], label)
    for name in candidates:
        reason, answers = settled[name], None
        if name in contents:
            column = CandidateColumn(
                table=table,
                cells=cells_of(alone[name]) if name in alone else cells,
                name=name,
                contents=contents[name],
                label=label,
                attacks=roles.attacks,
            )
            if needs_all_answers or not column.is_plain_alarms:
                answers = column.answers(options.is_scored(name))
            reason = None if options.score else column.reason(answers)
        if reason and not options.score:
            roles.left_out[name] = reason
            continue
        roles.detectors.append(name)
        if answers:
            _add_predictions(roles, name, answers, contents[name], bool(options.score))
    for name in [c for c in roles.detectors if c in contents and c not in roles.predictions]:
        _check_confidence(roles, name, contents[name], bool(options.score))
    numeric = [c for c in roles.detectors if c not in contents or contents[c].numbers]
    features.check_beside_features(table, numeric, len(described))
    limits.TOOLS.check(len(roles.detectors), table.source.label)
    return roles


def _context(table: InputTable, options: ScoreOptions) -> dict[str, str]:
    names = {
        "label": options.label,
        "category": "category",
        "weight": "weight",
        "group": options.group,
    }
    context = {role: found for role, name in names.items() if name and (found := table.find(name))}
    chosen = set(map(table.find, options.score))
    context = {r: c for r, c in context.items() if r in ("label", "group") or c not in chosen}
    if time := _time_column(table, options):
        context["time"] = time
        if (stream := table.find("stream")) and stream not in chosen:
            context["stream"] = stream
    return context


def _time_column(table: InputTable, options: ScoreOptions) -> str | None:
    """Return the column that says when each event happened, by its heading or else its type."""
    spoken_for = {normalise(name) for name in (options.label, *options.score)}
    free = {normalise(c): c for c in reversed(table.columns) if normalise(c) not in spoken_for}
    named = (free[name] for name in map(normalise, headings.TIME) if name in free)
    typed = (c for c in sorted(free.values()) if table.schema[c] in (pl.Datetime, pl.Date))
    return next(named, None) or next(typed, None)


def _candidates(table: InputTable, options: ScoreOptions, context: dict[str, str]) -> list[str]:
    if options.score:
        return list(dict.fromkeys(filter(None, map(table.find, options.score))))
    taken = {*context.values(), table.find(*headings.ID), *table.unnamed}
    candidates = [column for column in table.columns if column not in taken]
    for column in table.repeated.intersection(candidates):
        table.column(column)  # refuses it
    return candidates


def _add_predictions(
    roles: ColumnRoles, name: str, answers: Answers, contents: Contents, is_chosen: bool
) -> None:
    if answers.unclear:
        cause = f"it is not clear whether {listed(answers.unclear)} is an alarm"
        remedy = "Write 1 for an alarm and 0 for none, or pick other columns with --score"
        raise roles.table.error(cause, remedy, column=name)
    roles.predictions[name] = answers
    problems = roles.problems.setdefault(name, [])
    if answers.unanswered:
        problems.append(Problem("no-answer", {"events": answers.unanswered}))
    is_telling = contents.rows >= kinds.FEWEST_TELLING_ROWS
    if answers.copies_truth and is_telling and not is_chosen:
        problems.append(Problem("equals-the-label"))


def _check_confidence(roles: ColumnRoles, name: str, contents: Contents, is_chosen: bool) -> None:
    """Turn confidence in the predicted class into an attack score, where that can be done."""
    cells, is_two_class = cells_of(roles.table), contents.span.within(0.5, 1)
    predicted = kinds.predicted_class_of(cells, name, contents, roles.predictions)
    if predicted and is_two_class:
        roles.confidences[name] = predicted
    elif predicted and not is_chosen and all(map(isfinite, contents.span)):
        roles.detectors.remove(name)
        roles.left_out[name] = "confidence"
    elif predicted or (is_two_class and headings.names_confidence(name)):
        roles.problems[name] = [Problem("may-be-confidence")]
