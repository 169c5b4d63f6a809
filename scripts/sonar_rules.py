"""Rewrite the generated part of the SonarQube rule map from Sonar's own rule metadata.

python scripts/sonar_rules.py sonar-java sonar-python

Each argument is a checkout of one of SonarSource's analysers (https://github.com/SonarSource).
"""

import json
import sys
from collections import defaultdict
from pathlib import Path

MAP = Path(__file__).parents[1] / "src/detectrank/readers/rule_maps/sonarqube.csv"
HEADING = "# Written by scripts/sonar_rules.py, from the metadata of"
# Sonar names a wider CWE than keys do for a weak hash, and another one for a predictable IV.
ALSO = {"S4790": [328], "S3329": [329]}

cwes: dict[str, list[int]] = defaultdict(list)  # a rule has one number in every language
for checkout in sys.argv[1:]:
    for path in sorted(Path(checkout).glob("**/main/resources/**/rules/*/S[0-9]*.json")):
        rule = json.loads(path.read_text("utf-8"))
        impacts = rule.get("code", {}).get("impacts", {})
        if rule["type"] in ("VULNERABILITY", "SECURITY_HOTSPOT") or "SECURITY" in impacts:
            cwes[path.stem] += rule.get("securityStandards", {}).get("CWE", [])
rows = [
    f"{name},{' '.join(map(str, dict.fromkeys(cwes[name] + ALSO.get(name, []))))}\n"
    for name in sorted(cwes, key=lambda name: int(name[1:]))
    if cwes[name]
]
if not rows:
    sys.exit(__doc__)
sources = " and ".join(Path(checkout).resolve().name for checkout in sys.argv[1:])
by_hand = MAP.read_text("utf-8").partition(HEADING)[0]
MAP.write_text(f"{by_hand}{HEADING} {sources}.\n{''.join(rows)}", "utf-8")
