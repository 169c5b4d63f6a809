"""The same answers, as each form service exports them."""

import csv
import io

import pytest

import detectrank

PAIRS = [("Recall", "Precision"), ("Recall", "F1"), ("Precision", "F1")]
ANSWERS = [["Recall", 2, "Recall", 4, "Precision", 2]] * 2
WEIGHTS = pytest.approx({"recall": 4 / 7, "precision": 2 / 7, "f1": 1 / 7})


def headings(pair="{n}. {a} vs. {b}", intensity="{n}. Determine how much"):
    return [
        text.format(n=n, a=a, b=b)
        for n, (a, b) in enumerate(PAIRS, 1)
        for text in (pair, intensity)
    ]


@pytest.fixture
def pooled(write):
    def pooled(*rows):
        csv.writer(text := io.StringIO()).writerows(rows)
        (scenario,) = detectrank.weights(write("form.csv", text.getvalue())).scenarios
        return scenario

    return pooled


def test_an_anonymous_microsoft_form_goes_by_its_ids(pooled):
    header = ["ID", "Start time", "Email", "Name", *headings()]
    rows = [[n, "5/1/26 9:00", "anonymous", "", *row] for n, row in enumerate(ANSWERS, 7)]
    assert pooled(header, *rows).weights == WEIGHTS


def test_qualtrics_has_three_header_rows_and_previews(pooled):
    codes = ["Status", "ResponseId", *(f"Q{n}" for n in range(1, 7))]
    ids = [f'{{"ImportId":"{code}"}}' for code in codes]
    preview = ["Survey Preview", "R_9", "Precision", 5, "F1", 5, "F1", 5]
    rows = [["IP Address", f"R_{n}", *row] for n, row in enumerate(ANSWERS)]
    header = ["Response Type", "Response ID", *headings()]
    assert pooled(codes, header, ids, preview, *rows).weights == WEIGHTS


@pytest.mark.parametrize(
    "pair",
    [
        "Which matters more: {a} vs. {b}?",
        "Which is more important to you, {a} or {b}?",
        "Which matters more? {a} versus {b}",
        "{a} vs. {b}: which matters more?",
        "{a} or {b}: which matters more?",
        "Which matters more: {a} or {b}? - CI",
    ],
)
def test_a_heading_may_be_a_question(pooled, pair):
    assert pooled(headings(pair, "By how much?"), *ANSWERS).weights == WEIGHTS


def test_a_question_that_hides_the_names_is_blamed(pooled):
    with pytest.raises(detectrank.InputError, match="Head the column with the two names alone"):
        pooled(headings("Tell us your view of {a} vs. {b}"), *ANSWERS)
