def test_reports_keys_and_rule_maps_are_listed(cli):
    listed = {(each["kind"], each["name"]) for each in cli("formats", "--json").json}
    assert {("report", "sarif"), ("key", "realvuln"), ("rule map", "ruff")} <= listed
    shown = cli("formats").out
    assert all(name in shown for _, name in listed)
