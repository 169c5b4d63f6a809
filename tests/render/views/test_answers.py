from msgspec.structs import replace

import detectrank
from detectrank.render.views.comparison.answers import answers


def test_scenarios_that_share_an_answer_warn_of_new_cases_once(tmp_path):
    folder = detectrank.example(tmp_path / "examples") / "alerts"
    result = detectrank.compare(folder / "simulated-eve.json", truth=folder / "simulated-flows.csv")
    ranking = result.rankings[0]
    (winner,) = ranking.order

    def catching(recall):
        metrics = winner.metrics | {"recall": recall, "precision": 0.5}
        placing = replace(winner, held_out=replace(winner.held_out, metrics=metrics))
        return replace(ranking, order=[placing])

    (answer,) = answers(replace(result, rankings=[catching(0.4), catching(0.3)]))
    assert answer.caveats == [
        "On new cases, expect 30.0% to 40.0% caught and 50.0% of alarms real."
    ]
