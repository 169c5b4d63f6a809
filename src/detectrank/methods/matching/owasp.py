"""What the readers of OWASP's BenchmarkUtils (commit e090ef0) do with each tool's findings.

A table of rules holds those that lead to a CWE of the Java or the Python benchmark. A row names a
rule or one of its tags, and the CWE 0 leaves out what a wider row would take in.
"""

from detectrank.methods.matching.weaknesses import ByCwe, ToolAdjustment


def _table(names: dict[int, str], apart: str | None = None) -> dict[str, int]:
    return {name.strip(): cwe for cwe, text in names.items() for name in text.split(apart)}


_CHECKMARX_DROPPED = """
    Blind_SQL_Injections CGI_Reflected_XSS_All_Clients CGI_Stored_XSS Client_Side_Injection
    Dynamic_SQL_Queries GWT_DOM_XSS GWT_Reflected_XSS Heuristic_2nd_Order_SQL_Injection
    Heuristic_CGI_Stored_XSS Heuristic_SQL_Injection Heuristic_Stored_XSS
    Improper_Build_Of_Sql_Mapping Potential_GWT_Reflected_XSS Potential_IO_Reflected_XSS_All_Clients
    Potential_I_Reflected_XSS_All_Clients Potential_O_Reflected_XSS_All_ClientsS
    Potential_SQL_Injection Potential_Stored_XSS Potential_UTF7_XSS SQL_Injection_Evasion_Attack
    Second_Order_SQL_Injection Stored_Command_Injection Stored_XSS Suspected_XSS UTF7_XSS
    Unprotected_Cookie
"""
_BURP = {
    22: "1049344 1051392",
    78: "1048832",
    79: "2097408 2097920 2097936",
    89: "1049088",
    90: "1049856",
    611: "1049600",
    614: "5243392",
    643: "1050112 1050368",
}
_CONTRAST = {
    22: "path-traversal *.PathTraversalRule",
    78: "cmd-injection unsafe-code-execution *.CommandInjectionRule",
    79: "reflected-xss *.CrossSiteScriptingRule",
    89: "sql-injection nosql-injection *.SqlInjectionRule",
    90: "ldap-injection *.LdapInjectionRule",
    94: "*.CodeInjectionRule",
    327: "crypto-bad-ciphers *.WeakEncryptionRule",
    328: "crypto-bad-mac *.WeakCryptographicHashRule",
    330: "crypto-weak-randomness *.InsecureRandomnessRule",
    501: "trust-boundary-violation *.TrustBoundaryViolationRule",
    502: "*.CodeInjectionWithDeserializationRule",
    564: "hql-injection",
    601: "unvalidated-redirect *.OpenRedirectRule",
    611: "xxe",
    614: "cookie-flags-missing *.UnsafeCookieRule",
    643: "xpath-injection *.XPathInjectionRule",
}
_FORTIFY = {
    0: """Cross-Site Scripting: Poor Validation, Weak Encryption: Inadequate RSA Padding,
        Weak Encryption: Insecure Mode of Operation, Weak Encryption: Missing Required Step""",
    22: "Path Manipulation",
    78: "Command Injection",
    79: "Cross-Site Scripting",
    89: "SQL Injection",
    90: "LDAP Injection",
    327: "Weak Encryption",
    328: "Weak Cryptographic Hash",
    330: "Insecure Randomness",
    501: "Trust Boundary Violation",
    611: "XML External Entity Injection",
    614: "Cookie Security: Cookie not Sent Over SSL",
    643: "XPath Injection",
}
_SONARQUBE = {  # a hotspot goes by its category and message, whatever its rule
    0: "hotspot:others hotspot:weak-cryptography",
    22: "S2083",
    78: "S2076",
    79: "S5131 hotspot:xss",
    89: "S2077 S3649 hotspot:sql-injection",
    90: "S2078",
    327: "S2257 S2278 S5542 S5547",
    328: "S2070 S4790 hotspot:others:hash hotspot:weak-cryptography:hash",
    330: "S2245 hotspot:weak-cryptography:pseudorandom",
    611: "S2755 S4435",
    614: "S2092 hotspot:insecure-conf hotspot:insecure-conf:HttpOnly",
    643: "S2091",
}
_WAPITI = {
    22: "Path Traversal, File Handling",
    78: "Command execution, Commands execution",
    79: "Cross Site Scripting, Reflected Cross Site Scripting, Stored Cross Site Scripting",
    89: "SQL Injection, Blind SQL Injection",
    90: "LDAP Injection",
    601: "Open Redirect",
    611: "XML External Entity, XXE",
    614: "Secure Flag cookie",
}

OWASP_CWES = ByCwe(
    first_only=True,
    skips_categories=("findings-table",),
    already_scored=("scorecard",),
    also={89: 564},
    needed_tags={"semgrep": "owasp", "spotbugs": "SECURITY"},
    tools={
        "appscan": ToolAdjustment(also={327: 328}),
        "bearer": ToolAdjustment({326: 327, 327: 328}),
        "burp": ToolAdjustment(rules=_table(_BURP), formats=("burp",)),
        "checkmarx": ToolAdjustment(
            {77: 78, 15: 78, 23: 22, 36: 22, 338: 330},
            dropped=frozenset(_CHECKMARX_DROPPED.split()),
        ),
        "codeql": ToolAdjustment({94: 78, 335: 330}, also={327: 328}),
        "contrast scan": ToolAdjustment(rules=_table(_CONTRAST), formats=("sarif",)),
        "coverity": ToolAdjustment({23: 22, 36: 22, 94: 643}),
        "fortify": ToolAdjustment(
            rules=_table(_FORTIFY, ","), formats=("fortify", "fortify-fpr", "sarif")
        ),
        "hcl appscan": ToolAdjustment(also={327: 328}),
        "opentaint": ToolAdjustment({319: 614}),
        "positive technologies application inspector": ToolAdjustment({73: 22, 91: 643}),
        "semgrep": ToolAdjustment({23: 22, 35: 22, 80: 79, 326: 327, 329: 327, 696: 327, 338: 330}),
        "snyk": ToolAdjustment({916: 328, 23: 22}),
        "sonarqube": ToolAdjustment(rules=_table(_SONARQUBE), formats=("sonarqube",)),
        "spotbugs": ToolAdjustment({23: 22, 36: 22, 326: 327}),
        "veracode": ToolAdjustment({73: 22, 80: 79, 91: 643, 331: 330}, also={327: 328}),
        "wapiti": ToolAdjustment(rules=_table(_WAPITI, ","), formats=("wapiti",)),
        "zap": ToolAdjustment({264: 284}),
    },
)
