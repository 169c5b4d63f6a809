"""Keys that several tests read."""

JULIET = """<container><testcase><file path="CWE89_a.java"/><file path="CWE89_b.java">
<flaw line="31" name="CWE-089: SQL Injection"/><flaw line="31" name="CWE-089: SQL Injection"/>
<fix line="60"/></file></testcase><testcase><file path="CWE78_a.java">
<mixed line="7" name="CWE-078: Command Injection"/></file></testcase></container>"""
