"""Columns that are parsed once must mean what their text does."""

import numpy as np
import polars as pl
import pytest
from sklearn.metrics import roc_auc_score

import detectrank
from detectrank.readers.tables.table import SAMPLE_ROWS

ROWS = 2 * SAMPLE_ROWS


def table(labels=("0", "1")):
    generator = np.random.default_rng(5)
    attack = generator.random(ROWS) < 0.3
    return {
        "id": [f"e{row}" for row in range(ROWS)],
        "label": [labels[each] for each in attack.tolist()],
        "score": [f"{each:.4f}" for each in generator.normal(attack)],
        "alarm": [str(int(each > 0.5)) for each in generator.normal(attack)],
    }


def saved(columns, folder):
    pl.DataFrame(columns).write_csv(path := folder / "scores.csv")
    return path


@pytest.mark.parametrize("labels", [("0", "1"), ("benign", "attack")])
@pytest.mark.parametrize(
    ("column", "late", "number"),
    [("score", " 0.25 ", 0.25), ("score", "25%", 0.25), ("alarm", "7", 7), ("alarm", "0.5", 0.5)],
)
def test_a_late_cell_unlike_the_first_ones_keeps_its_value(tmp_path, labels, column, late, number):
    columns = table(labels)
    scores = [*map(float, columns[column][:-1]), number]
    columns[column][-1] = late
    result = detectrank.compare(saved(columns, tmp_path), intervals=False)
    auc = next(tool.metrics["auc"] for tool in result.tools if tool.name == column)
    assert auc == pytest.approx(roc_auc_score([x == labels[1] for x in columns["label"]], scores))


def test_a_late_label_in_words_counts_beside_zeros_and_ones(tmp_path):
    columns = table()
    columns["label"][-1] = "attack"
    counts = detectrank.compare(saved(columns, tmp_path), intervals=False).tools[0].counts
    assert counts.tp + counts.fn == ROWS - columns["label"].count("0")


@pytest.mark.parametrize("cell", ["oops", "nan", "1e999"])
def test_a_late_bad_cell_is_quoted_with_its_row(tmp_path, cell):
    columns = table()
    columns["score"][-1] = cell
    with pytest.raises(detectrank.InputError, match=rf"row {ROWS + 1}.*'{cell}' is"):
        detectrank.compare(saved(columns, tmp_path))


@pytest.mark.parametrize("empty", ["", ",", ",\r"])
def test_an_empty_row_among_whole_numbers_is_skipped(tmp_path, empty):
    (path := tmp_path / "alarms.csv").write_text(f"label,alarm\n1,1\n0,0\n{empty}\n1,0\n0,0\n")
    counts = detectrank.compare(path, intervals=False).tools[0].counts
    assert (counts.tp, counts.fn, counts.fp, counts.tn) == (1, 1, 0, 2)
