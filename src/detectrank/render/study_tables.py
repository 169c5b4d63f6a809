"""A panel's result as the three processed tables of the study by Martínez et al."""

from pathlib import Path

from detectrank.files import Target
from detectrank.model.panel import Panel
from detectrank.model.scenario import study_heading, study_title
from detectrank.render.document import Record
from detectrank.render.spreadsheet import to_csv


def study_tables(panel: Panel, out: Target) -> list[tuple[Path, str]]:
    tables = {
        "Experts_Preferences_Matrix_Consistency_Ratio_v01.csv": _by_expert(panel, "cr"),
        "Experts_Weight_According_To_Familiarity_v01.csv": _by_expert(panel, "weight"),
        "Consensus_Priority_Vector_For_Each_Scenario_v01.csv": consensus_records(panel),
    }
    return [(Path(out, name), to_csv(records)) for name, records in tables.items()]


def consensus_records(panel: Panel) -> list[Record]:
    """Return a row for each scenario. A criterion that it did not ask about weighs 0."""
    criteria = dict.fromkeys(name for scenario in panel.scenarios for name in scenario.weights)
    return [
        {"Scenario": study_title(scenario.name)}
        | {
            _apart(study_heading(name), "Scenario"): scenario.weights.get(name, 0.0)
            for name in criteria
        }
        for scenario in panel.scenarios
    ]


def _by_expert(panel: Panel, figure: str) -> list[Record]:
    """Return a row for each expert, with an empty cell for a scenario that they left out."""
    rows: dict[str, Record] = {}
    for scenario in panel.scenarios:
        for expert in scenario.experts:
            row = rows.setdefault(str(expert.id).casefold(), {"Expert": expert.id})
            row[_apart(study_title(scenario.name), "Expert")] = getattr(expert, figure)
    return list(rows.values())


def _apart(column: str, first: str) -> str:
    """Keep a scenario called Expert, or a criterion called Scenario, from replacing the names."""
    return f"{column} (2)" if column == first else column
