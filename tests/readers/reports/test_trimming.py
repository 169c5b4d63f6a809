import re

import pytest

from tests.scanning import read
from tests.simulated import EXAMPLES


@pytest.mark.parametrize(
    ("name", "fields"),
    [
        ("packages/simulated-grype.json", "id|name|type"),
        ("packages/simulated-trivy.json", "PkgName|InstalledVersion|VulnerabilityID|Type"),
        ("configuration/simulated-checkov.json", "check_id|resource|check_type"),
        ("configuration/simulated-trivy.json", "ID|Resource|Status"),
    ],
)
def test_spaces_around_names_change_no_finding(write, name, fields):
    text = (EXAMPLES / name).read_text()
    edited, edits = re.subn(f'("(?:{fields})": ?")([^"]+)"', '\\1 \\2\xa0"', text)
    assert edits
    assert read(write("edited.json", edited)).findings == read(EXAMPLES / name).findings


def test_checkovs_framework_may_be_in_capitals(write):
    path = EXAMPLES / "configuration/simulated-checkov.json"
    edited = path.read_text().replace('"terraform"', '"Terraform"')
    assert edited != path.read_text()
    assert read(write("edited.json", edited)).findings == read(path).findings
