import pytest

from detectrank import InputError
from detectrank.readers.source import named_inputs


@pytest.fixture
def names(write, tmp_path):
    def names(pattern, *files, name=""):
        for file in files:
            write(file, "x")
        found = named_inputs(f"{name}{tmp_path}/{pattern}")
        return {name: path.removeprefix(f"{tmp_path}/") for name, path in found}

    return names


def test_a_run_holds_no_dot(names):
    files = "p/gpt-5.1/run-1.json", "p/gpt-5.1/run-1.metrics.json", "p/gpt-5.1/run-2.json"
    assert names("{project}/{tool}/run-{run}.json", *files) == {
        "gpt-5.1@p#1": files[0],
        "gpt-5.1@p#2": files[2],
    }


def test_a_field_that_comes_twice_has_one_value(names):
    assert names("{project}/{project}.json", "a/a.json", "a/b.json", name="t=") == {
        "t@a": "a/a.json"
    }


def test_files_that_differ_only_in_a_wildcard_stay_one_glob(names):
    assert names("{tool}/*.json", "a[1]/x.json", "a[1]/y.json") == {"a[1]": "a[[]1]/*.json"}


def test_a_file_with_braces_in_its_name_is_itself(names):
    assert names("{tool}.json", "{tool}.json", "b.json") == {None: "{tool}.json"}


def test_a_pattern_that_matches_nothing_or_is_ambiguous_is_refused(names):
    with pytest.raises(InputError, match=r"\{tool\}.sarif: this pattern matches no file"):
        names("{tool}.sarif", "a.json")
    with pytest.raises(InputError, match="unclear where the tool ends"):
        names("{tool}-{project}.json", "snyk-code-shop.json")


def test_an_output_never_replaces_a_file_that_a_pattern_names(cli, write, tmp_path):
    report = write("scans/a.csv", "file,line,cwe\na.py,1,89\n")
    key = write("key.csv", "file,line,cwe,vulnerable\na.py,1,89,true\n")
    assert (
        "input"
        in cli("compare", tmp_path / "scans/{tool}.csv", "--truth", key, "--csv", report).refusal
    )
    assert report.read_text() == "file,line,cwe\na.py,1,89\n"
