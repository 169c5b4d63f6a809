import json
import random

import pytest

from tests.render.samples import SAMPLES, sample

ODD_VALUES = (None, "", "other", -1, 0, 1e308, -1e308, 10**400, True, [], {}, [[]], [None])


def spots(node):
    """Yield each container and key, of only the first few items of a list."""
    keys = list(node) if isinstance(node, dict) else range(min(len(node), 2))
    for key in keys:
        yield node, key
        if isinstance(node[key], dict | list):
            yield from spots(node[key])


def mutated(text, pick):
    saved = json.loads(text)
    # By the name of the field first, or the many metrics would get nearly every turn.
    by_field = {}
    for node, key in spots(saved):
        by_field.setdefault(key, []).append((node, key))
    node, key = pick.choice(pick.choice(list(by_field.values())))
    value = node[key]
    if pick.random() < 0.2:
        del node[key]
    elif isinstance(value, list):
        node[key] = pick.choice([[], value[1:], value * 2, value[::-1]])
    else:
        alike = [odd for odd in ODD_VALUES if odd is None or isinstance(odd, type(value))]
        node[key] = pick.choice(pick.choice([alike, ODD_VALUES]))
    return json.dumps(saved)


@pytest.mark.parametrize("name", [name for name in SAMPLES if name not in ("twenty", "hostile")])
def test_a_mutated_result_renders_or_is_refused_in_one_line(name, cli, write, tmp_path):
    pick, text, refused = random.Random(name), sample(name).to_json(), 0
    for form in ["html", *["markdown", "csv", "latex"] * 3]:
        (out := tmp_path / form).unlink(missing_ok=True)
        run = cli("report", write("saved.json", mutated(text, pick)), f"--{form}", out)
        if run.status:
            assert "saved.json: " in run.refusal
            refused += 1
        assert out.exists() == (run.status == 0)
    assert refused


@pytest.mark.parametrize(
    ("name", "damage", "cause"),
    [
        ("scanners", lambda saved: saved.update(format=99), "newer format 99"),
        ("scanners", lambda saved: saved.update(tools=[]), "no tools"),
        ("scanners", lambda saved: saved.update(tools="x"), "$.tools"),
        ("scanners", lambda saved: saved["tools"][0].update(name="x"), "each tool once"),
        ("scanners", lambda saved: saved["tools"][0]["metrics"].pop("recall"), "'recall'"),
        ("scanners", lambda saved: saved["tools"][0]["flagged"].append("x"), "case that it lacks"),
        ("scanners", lambda saved: saved["overlaps"][0]["both"].pop(), "differ in length"),
        ("detectors", lambda saved: saved["tools"][1]["curve"]["tpr"].pop(), "differ in length"),
        ("tuned rates", lambda saved: saved.update(winners=["x"]), "tool that it lacks, 'x'"),
        ("gate", lambda saved: saved.update(cases=[]), "case that it lacks"),
        ("units", lambda saved: saved.update(units=[]), "damaged"),
    ],
)
def test_damage_is_named_whatever_the_format(name, damage, cause, cli, write, tmp_path):
    saved = json.loads(sample(name).to_json())
    damage(saved)
    path = write("saved.json", json.dumps(saved))
    for options in ([], ["--json"], ["--html", tmp_path / "page.html"]):
        assert cause in cli("report", path, *options).refusal


@pytest.mark.parametrize(
    "text", ["[]", '{"format": 1, "command": "comp', '{"format": 1, "x": ' + "[" * 10**5]
)
def test_what_is_cut_short_or_nested_without_end_is_refused(text, cli, write):
    assert "saved" in cli("report", write("file.json", text)).refusal.partition("file.json")[2]
