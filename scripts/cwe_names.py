"""Print the table of CWE names from MITRE's XML catalogue (https://cwe.mitre.org/data/).

python scripts/cwe_names.py cwec_v4.14.xml > src/detectrank/render/cwe_names.txt
"""

import sys

from lxml import etree

catalogue = etree.parse(sys.argv[1]).getroot()
print(f"# The name of each weakness and category of CWE {catalogue.get('Version')}.")
print("# Written by scripts/cwe_names.py. MITRE's terms are in methods/matching/cwe_notice.txt.")
entries = catalogue.iter("{*}Weakness", "{*}Category")
for entry in sorted(entries, key=lambda each: int(each.get("ID"))):
    print(entry.get("ID"), entry.get("Name"))
