import pytest

import detectrank


def table(settings):
    return [
        {"tool": "ids", "setting": n, "tp": 300 + n, "fp": n, "fn": 700 - n, "tn": 1000 - n}
        for n in range(settings)
    ]


def test_compare_ranks_each_row_and_names_them_for_a_wrong_name():
    result = detectrank.compare(table(2))
    assert result.tool("ids (1)").counts.tp == 301
    with pytest.raises(KeyError, match=r"no tool .*ids.*ids \(0\)"):
        result.tool("ids")
    with pytest.raises(KeyError, match=r"no scenario .*cheap.*best-effort"):
        result.ranking("cheap")


def test_too_many_settings_to_compare_are_sent_to_tune():
    with pytest.raises(detectrank.InputError, match=r"200 tools, as each row .* with tune"):
        detectrank.compare(table(201))
    assert detectrank.tune(table(201), maximize="f1").tools[0].best.counts.tp == 500
