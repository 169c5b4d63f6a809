"""What people and tools call the columns of keys, findings tables and rule maps."""

TEST = ("test name",)
FILE = ("file", "path", "filename", "file path", "what")
LINE = (
    *("line", "start line", "line number", "where", "line start", "starting line", "first line"),
    *("line no", "line no.", "line num", "line nr", "line nr.", "line #", "ln", "source line"),
    *("begin line", "line begin", "from line", "line from", "start line number", "start line no"),
    *("lines", "line(s)", "line numbers", "line range"),
)
END_LINE = (
    *("end line", "last line", "line end", "ending line", "to line", "line to", "stop line"),
    *("end line number", "end line no"),
)
URL = ("url", "uri", "endpoint")
PARAMETER = ("parameter", "param", "parameter name", "param name")
CWE = ("cwe", "cwes", "cwe id", "cwe ids", "issue cwe")
RULE = ("rule", "rule id", "check id", "check", "test id")
VULNERABLE = ("vulnerable", "real vulnerability", "is vulnerable")
PACKAGE = ("package", "package name", "pkg name", "dependency")
PURL = ("purl", "package url")
VERSION = ("version", "package version", "installed version")
ECOSYSTEM = ("ecosystem",)
ADVISORY = ("advisory", "advisory id", "cve", "cve id", "vulnerability id")
RESOURCE = ("resource",)
CHECK = ("check", "check id")
