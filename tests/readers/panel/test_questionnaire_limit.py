"""Saved answers carry the consistency limit that the respondent was shown."""

import json

import pytest

import detectrank


@pytest.fixture
def answers(write):
    def answers(expert, intensity, **stated):
        """An intensity of 1 has CR 0, and one of 2 has CR 0.21."""
        pairs = [("a", "b", intensity), ("b", "c", intensity), ("a", "c", 1)]
        given = [
            {"scenario": "s", "a": a, "b": b, "preferred": a, "intensity": times}
            for a, b, times in pairs
        ]
        saved = {"detectrank_answers": 1, "expert": expert, "scale": "1-5", "familiarity": {}}
        return write(f"{expert}.json", json.dumps(saved | {"answers": given} | stated))

    return answers


def accepted(panel):
    return [expert.id for expert in panel.scenarios[0].accepted]


def test_answers_that_state_no_limit_have_the_usual_one(answers):
    panel = detectrank.weights(answers("x", 1), answers("y", 2))
    assert (panel.procedure.cr_limit, accepted(panel), panel.notes) == (0.2, ["x"], [])


def test_a_stated_limit_holds_for_the_panel_and_is_noted(answers):
    panel = detectrank.weights(answers("x", 2), answers("y", 2, cr_limit=0.35))
    assert accepted(panel) == ["x", "y"]
    assert "0.35 comes from the saved answers" in panel.notes[0]


def test_the_option_overrules_the_answers_with_a_note(answers):
    files = answers("x", 1, cr_limit=0.1), answers("y", 2, cr_limit=0.35)
    panel = detectrank.weights(*files, cr_limit=0.2)
    assert accepted(panel) == ["x"]
    assert "aim below 0.35" in panel.notes[0]


def test_two_limits_are_refused(cli, answers):
    refusal = cli("weights", answers("x", 1, cr_limit=0.1), answers("y", 1, cr_limit=0.35)).refusal
    assert all(part in refusal for part in ("x.json", "y.json", "0.35", "--cr-limit"))


@pytest.mark.parametrize("limit", [0, -1, "inf", "nan", "high"])
def test_a_limit_that_is_no_positive_number_is_refused(cli, answers, limit):
    assert "cr_limit" in cli("weights", answers("x", 1, cr_limit=limit)).refusal
