"""The questionnaire: one page with its own style and script."""

import hashlib
from collections.abc import Mapping
from typing import Any

import msgspec
from jinja2 import Environment, PackageLoader, StrictUndefined

from detectrank.methods import metrics
from detectrank.methods.ahp import random_index
from detectrank.model.judgments import SCALES, AskedScale, Topic
from detectrank.model.scenario import study_heading, study_title
from detectrank.questionnaire.wording import (
    FAMILIARITY_WORDS,
    FURTHER_METRICS,
    METRIC_WORDS,
    STORIES,
    STRENGTHS,
    Words,
)


def questionnaire(
    criteria: Mapping[str, Topic],
    scenarios: Mapping[str, Topic],
    scale: AskedScale,
    cr_limit: float,
    title: str | None,
) -> str:
    """Return the page. Each criterion and scenario comes with its meaning, which may be empty."""
    setup: dict[str, Any] = {
        "criteria": [
            {
                "name": name if name in METRIC_WORDS else typed,
                "label": study_heading(name) if name in METRIC_WORDS else typed,
                **_explained(name, meaning)._asdict(),
            }
            for name, (typed, meaning) in criteria.items()
        ],
        "scenarios": [
            {
                "name": name,
                "label": study_title(name),
                "story": story or STORIES.get(name, ""),
            }
            for name, (_, story) in scenarios.items()
        ],
        "title": title or "What matters to you in a security tool?",
        "pairs": _pairs(len(criteria)),
        "scale": scale,
        "steps": SCALES[scale],
        "limit": cr_limit,
        "randomIndex": random_index(len(criteria)),
    }
    # Browsers share one store among local files: answers to other questions must stay apart.
    # A change to anything above renames the draft, and so loses it. Additions go below.
    setup["key"] = f"detectrank-{hashlib.sha256(msgspec.json.encode(setup)).hexdigest()[:16]}"
    for name, criterion in zip(criteria, setup["criteria"], strict=True):
        if not criterion["gist"]:
            criterion |= FURTHER_METRICS.get(
                metrics.known_metric(name) or name, Words("")
            )._asdict()
        if name in metrics.METRICS and criterion["label"] == name:
            label = metrics.METRICS[name].label
            criterion["label"] = label[0].upper() + label[1:]
    setup["byName"] = [sorted(criteria).index(name) for name in criteria]
    templates = Environment(
        loader=PackageLoader("detectrank.questionnaire"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    return templates.get_template("page.html").render(
        setup=setup, familiarity=FAMILIARITY_WORDS, strengths=STRENGTHS[scale]
    )


def _explained(name: str, meaning: str) -> Words:
    return Words(meaning) if meaning else METRIC_WORDS.get(name, Words(""))


def _pairs(size: int) -> list[tuple[int, int]]:
    """Return every pair, round the ring and then across it.

    Each criterion comes first about as often as second, and the first `size` pairs link them all,
    so that consistency can be shown from then on.
    """
    ring = [(first, (first + gap) % size) for gap in range(1, size) for first in range(size)]
    return ring[: size * (size - 1) // 2]
