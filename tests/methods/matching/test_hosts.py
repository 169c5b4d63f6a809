import json

import pytest

from tests.scanning import flagged, sarif, score

KEY = "id,url,cwe,vulnerable\na,http://shop.test/a,89,true\nb,http://shop.test/b,89,true\n"


def run_on(*urls):
    places = [{"physicalLocation": {"artifactLocation": {"uri": url}}} for url in urls]
    results = [{"ruleId": "R", "properties": {"cwe": 89}, "locations": [at]} for at in places]
    return json.loads(sarif(*results))["runs"][0]


@pytest.mark.parametrize(
    ("urls", "expected"),
    [
        (["http://shop.test/a", "http://blog.test/b"], ["a"]),
        (["http://localhost/a", "http://localhost/b"], ["a", "b"]),
    ],
)
def test_a_run_for_each_host_scores_as_one_run_does(write, urls, expected):
    for runs in ([run_on(*urls)], list(map(run_on, urls))):
        report = write("r.sarif", json.dumps({"version": "2.1.0", "runs": runs}))
        assert flagged(score(report, write("key.csv", KEY))) == expected
