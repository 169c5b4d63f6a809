import pytest

import detectrank


@pytest.fixture
def examples(tmp_path):
    return detectrank.example(tmp_path / "examples")


@pytest.mark.parametrize(
    ("name", "file", "truth", "tool"),
    [
        ("", "eve.json", "alerts/simulated-flows.csv", "Suricata"),
        ("ids=", "out.txt", "alerts/simulated-flows.csv", "ids"),
        ("", "alert_fast.txt", "alerts/simulated-incidents.csv", "Snort"),
        ("", "trufflehog.jsonl", "secrets/simulated-key.csv", "TruffleHog"),
        ("trufflehog=", "out.txt", "secrets/simulated-key.csv", "trufflehog"),
    ],
)
def test_a_tool_that_raised_nothing_misses_everything(
    cli, write, examples, name, file, truth, tool
):
    given = f"{name}{write(file, '')}", "--truth", examples / truth
    (found,) = cli("compare", *given, "--json").json["tools"]
    assert (found["name"], found["counts"]["tp"], found["counts"]["fp"]) == (tool, 0, 0)
    assert found["counts"]["fn"] > 0
    assert [cli(command, *given).status for command in ("compare", "explain")] == [0, 0]
    assert cli("gate", *given, "--floor", "recall=0.1").status == 1


@pytest.mark.parametrize("command", ["compare", "explain"])
@pytest.mark.parametrize(
    ("name", "truth"),
    [("", "alerts/simulated-flows.csv"), ("semgrep=", "scanners/key.csv"), ("ids=", None)],
)
def test_what_may_be_a_failed_export_is_refused(cli, write, examples, command, name, truth):
    options = ["--truth", examples / truth] if truth else []
    refusal = cli(command, f"{name}{write('out.json', '')}", *options).refusal
    assert "the file is empty" in refusal
    assert "NAME=PATH" in refusal


def test_a_clean_scan_adds_no_rows_to_a_draft(write, examples):
    other = examples / "secrets/simulated-gitleaks.json"
    both = detectrank.draft_key([write("trufflehog.json", ""), other])
    assert both.rows == detectrank.draft_key(other).rows


@pytest.mark.parametrize(
    ("file", "truth"),
    [
        ("eve.json", "alerts/simulated-flows.csv"),
        ("eve.json", "alerts/simulated-incidents.csv"),
        ("trufflehog.jsonl", "secrets/simulated-key.csv"),
    ],
)
def test_an_empty_file_is_warned_of_and_passes_no_gate(cli, write, examples, file, truth):
    given = write(file, ""), "--truth", examples / truth
    assert "empty and was taken as a clean scan" in " ".join(cli("compare", *given).out.split())
    gate = "gate", *given, "--baseline", write("old.json", cli("compare", *given, "--json").out)
    refusal = cli(*gate).refusal
    assert file in refusal
    assert "the file was empty" in refusal
    assert cli(*gate, "--accept-unmatched").status == 0


def test_an_empty_file_is_noted_without_a_key_and_in_explain(cli, write, examples):
    keyless = "compare", write("trufflehog.json", ""), examples / "secrets/simulated-gitleaks.json"
    truth = examples / "alerts/simulated-incidents.csv"
    for command in (keyless, ("explain", write("eve.json", ""), "--truth", truth)):
        assert "empty and was taken as a clean scan" in " ".join(cli(*command).out.split())
