import numpy as np
import pytest

import detectrank


@pytest.mark.parametrize(("inputs", "returns"), [("a", "constant"), ("a,b", "variable")])
@pytest.mark.parametrize("most", [2, 4, 500])
def test_the_last_tier_holds_the_rest_and_nothing_else_changes(inputs, returns, most):
    random = np.random.default_rng(0)
    table, new = (
        {"name": [f"{size}-{at}" for at in range(size)]}
        | {column: random.uniform(1, 9, size) for column in "abc"}
        for size in (60, 15)
    )
    options = {"inputs": inputs, "outputs": "c", "returns": returns, "new": new}
    whole = detectrank.efficiency(table, **options)
    cut = detectrank.efficiency(table, max_tiers=most, **options)
    assert len(whole.tiers) > 4
    for was, now in zip(whole.units + whole.new, cut.units + cut.new, strict=True):
        assert (now.tier, now.score) == (min(was.tier, most), was.score)
        if 1 < was.tier <= most:
            assert now.next_tier.change == pytest.approx(was.next_tier.change)
        elif was.tier > most:
            assert now.next_tier.tier == most - 1
            assert now.next_tier.change <= was.next_tier.change + 1e-9


def test_one_tier_is_refused():
    with pytest.raises(detectrank.InputError, match="--max-tiers is 1"):
        detectrank.efficiency(inputs=[1, 2], outputs=[1, 1], max_tiers=1)
