from tests.simulated import KEY, SCANNERS


def test_the_demo_is_the_comparison_of_the_example_and_writes_nothing(cli, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert cli("demo", "--json").json == cli("compare", *SCANNERS, "--truth", KEY, "--json").json
    assert not list(tmp_path.iterdir())
