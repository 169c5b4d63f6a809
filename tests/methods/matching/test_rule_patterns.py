import random
from fnmatch import fnmatchcase

from detectrank.methods.matching.rule_patterns import RulePatterns


def test_a_rule_gets_the_first_pattern_that_fits_it():
    rng = random.Random(1)
    for _ in range(300):
        names = [
            "".join(rng.choices([*"aabbc**?", "[ab]", "["], k=rng.randint(1, 4))) for _ in range(6)
        ]
        rule = "".join(rng.choices("abc[", k=rng.randint(0, 5)))
        fitting = (name for name in names if "*" in name and fnmatchcase(rule, name))
        assert RulePatterns(names).first_for(rule) == next(fitting, "")
