import random

import pytest

from detectrank.methods.matching.npm_ranges import is_in_range
from detectrank.methods.matching.package_names import PackageIndex, has_version, same_name
from detectrank.model.scan import Package


# The answers are those of node-semver 7's `satisfies`, with npm's `includePrerelease`.
@pytest.mark.parametrize(
    ("versions", "inside", "outside"),
    [
        (">=4.0.0 <4.3.1", "4.0.0 4.3.0 4.3.1-rc.1", "3.9.9 4.0.0-beta 4.3.1"),
        ("2.14.0 || >= 3.0.2", "2.14.0 3.0.2 10.0.0", "2.14.1 3.0.1"),
        ("1.2.0 - 2.3.4", "1.2.0 1.10.0 2.3.4", "1.1.9 2.3.5"),
        ("1.2 - 2.3 || 4.0.0 - 4.1.0", "2.3.9 4.0.5", "2.4.0 3.0.0"),
        ("<=1.2", "1.2.9", "1.3.0"),
        (">1.2", "1.3.0", "1.2.9"),
        ("1.x", "1.0.0 1.9.9", "0.9.0 2.0.0"),
        ("~1.2.3", "1.2.3 1.2.9", "1.2.2 1.3.0"),
        ("^1.2.3", "1.9.0", "1.2.2 2.0.0-alpha"),
        ("^0.2.3", "0.2.9", "0.3.0"),
        ("<1.0.0-rc.10", "1.0.0-rc.9 1.0.0-beta", "1.0.0-rc.10 1.0.0"),
        ("*", "0.0.0 9.0.0-next", ""),
    ],
)
def test_a_range_holds_the_versions_that_npm_says(versions, inside, outside):
    assert [v for v in f"{inside} {outside}".split() if is_in_range(v, versions)] == inside.split()


def test_the_index_leaves_out_no_package_that_is_the_same():
    rng = random.Random(1)
    names = ["a_b", "A-b", "g:a-b", "g/a-b", "h:a.b", "x:g/a-b", "@g/a-b", "g:h:a-b"]
    versions = [None, "1", "1.0", "v1.0.0", "2:1.0", "1.0.1", "1.10", "1.0a", "1.0a0", "01.1"]
    kinds = [None, "pypi", "maven", "npm", "nuget", "golang", "cargo"]

    def package():
        return Package(*map(rng.choice, (names, versions, kinds)))

    wanted = [package() for _ in range(200)]
    index = PackageIndex((each, each) for each in wanted)
    for found in (package() for _ in range(200)):
        same = {
            w for w in wanted if same_name(found, w) and (not w.version or has_version(found, w))
        }
        assert same <= set(index.like(found))
    assert len(index.like(Package("g:a-b", "1.10"))) < 30
