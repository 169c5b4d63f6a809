"""Small reports of the commercial code scanners. Each quotes hunter2 where its tool quotes code."""

import io
import json
import zipfile

FORTIFY = """<ReportDefinition><Text>SCA Engine version: 23.1.0</Text>
<IssueListing listing="true"><Refinement/><Chart><GroupingSection count="1">
<Issue iid="A1"><Category>SQL Injection: Persistence</Category><Friority>Critical</Friority>
<Primary><FilePath>a.py</FilePath><LineStart>7</LineStart><Snippet>hunter2</Snippet></Primary>
<Source><FilePath>form.py</FilePath><LineStart>2</LineStart></Source></Issue>
</GroupingSection></Chart></IssueListing></ReportDefinition>"""

FVDL = """<FVDL xmlns="xmlns://www.fortifysoftware.com/schema/fvdl">
<Build><NumberFiles>2</NumberFiles></Build><Vulnerabilities><Vulnerability>
<ClassInfo><ClassID>R1</ClassID><Type>SQL Injection</Type></ClassInfo>
<InstanceInfo><InstanceID>A1</InstanceID><Confidence>5.0</Confidence></InstanceInfo>
<AnalysisInfo><Unified><Context><FunctionDeclarationSourceLocation path="a.py" line="1"/></Context>
<Trace><Primary><Entry><Node><SourceLocation path="a.py" line="2"/></Node></Entry>
<Entry><Node isDefault="true"><SourceLocation path="a.py" line="7" lineEnd="7"/></Node></Entry>
<Entry><Node><SourceLocation path="a.py" line="9"/><Action>hunter2</Action></Node></Entry>
</Primary></Trace></Unified></AnalysisInfo></Vulnerability></Vulnerabilities>
<EngineData><EngineVersion>24.4.0</EngineVersion><RuleInfo><Rule id="R1"><MetaInfo>
<Group name="Impact">4.0</Group><Group name="Accuracy">5.0</Group>
<Group name="Probability">3.0</Group><Group name="altcategoryCWE">CWE ID 89,CWE ID 564</Group>
<Group name="altcategoryCWETop252024">[17] CWE ID 200</Group>
</MetaInfo></Rule></RuleInfo></EngineData></FVDL>"""

VERACODE = """<detailedreport xmlns="https://www.veracode.com/schema/reports/export/1.0">
<static-analysis engine_version="2024"/><severity level="4"><category><cwe cweid="89"><staticflaws>
<flaw severity="4" categoryname="SQL Injection" cweid="89" description="hunter2"
 remediation_status="Open" mitigation_status="none" sourcefile="a.py" sourcefilepath="" line="7">
</flaw></staticflaws></cwe></category></severity></detailedreport>"""

COVERITY = json.dumps(
    {
        "type": "Coverity issues",
        "formatVersion": 10,
        "issues": [
            {
                "checkerName": "SQLI",
                "subcategory": "none",
                "mainEventFilePathname": "/build/a.py",
                "strippedMainEventFilePathname": "a.py",
                "mainEventLineNumber": 7,
                "extra": "hunter2",
                "stateOnServer": None,
                "checkerProperties": {"cweCategory": "89", "impact": "High"},
            }
        ],
        "error": None,
    }
)


def checkmarx_one(*results):
    return json.dumps({"results": results, "totalCount": len(results), "scanID": "1"})


CHECKMARX_ONE = checkmarx_one(
    {
        "type": "sast",
        "state": "TO_VERIFY",
        "severity": "HIGH",
        "description": "hunter2",
        "data": {
            "queryName": "SQL_Injection",
            "nodes": [{"fileName": "/form.py", "line": 2}, {"fileName": "/a.py", "line": 7}],
        },
        "vulnerabilityDetails": {"cweId": 89},
    }
)

VENDOR_SAMPLES = {
    "fortify": FORTIFY,
    "fortify-fpr": FVDL,
    "veracode": VERACODE,
    "coverity": COVERITY,
    "checkmarx-one": CHECKMARX_ONE,
}


def fpr(fvdl=FVDL, audit=None):
    content = io.BytesIO()
    with zipfile.ZipFile(content, "w", zipfile.ZIP_DEFLATED) as archive:
        archive.writestr("audit.fvdl", fvdl)
        if audit:
            archive.writestr("audit.xml", audit)
    return content.getvalue()
