"""Results stored by a release must open, whole, in every later one. Never rewrite tests/saved."""

import json
from pathlib import Path

import pytest
from jsonschema import Draft202012Validator

import detectrank
from detectrank.model.result import FORMAT
from detectrank.model.saved import RESULT_TYPES

TESTS = Path(__file__).parents[1]
STORED = sorted(TESTS.glob("saved/format-*/*.json"))
PUBLISHED = json.loads((TESTS.parent / "docs/result.schema.json").read_text())


def holds(now, stored):
    """Tell whether everything that was stored is still there. New fields may have joined it."""
    if isinstance(stored, dict):
        return all(name in now and holds(now[name], part) for name, part in stored.items())
    if isinstance(stored, list):
        return len(now) == len(stored) and all(map(holds, now, stored))
    return now == stored


def test_each_command_has_a_stored_result_in_todays_format():
    stored = [json.loads(path.read_text()) for path in STORED]
    assert {each["command"] for each in stored if each["format"] == FORMAT} == set(RESULT_TYPES)


@pytest.mark.parametrize("path", STORED, ids=lambda path: f"{path.parent.name}/{path.stem}")
def test_a_stored_result_opens_whole_renders_and_fits_the_schema(path):
    result = detectrank.report(path)
    now = json.loads(result.to_json())
    assert holds(now, json.loads(path.read_text()))
    assert result.inputs[0].name in result.to_html()
    Draft202012Validator(PUBLISHED).validate(now)


def test_the_published_schema_has_every_field():
    def fields(schema):
        return {name: list(part["properties"]) for name, part in schema["$defs"].items()}

    assert fields(PUBLISHED) == fields(detectrank.schema())
