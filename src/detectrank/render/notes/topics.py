"""The words for the problems and notes of dependency, secret and configuration scanners."""

from collections.abc import Callable

from detectrank.errors import counted, listed, quoted

WORDS: dict[str, Callable[..., str]] = {
    "packages-without-key": lambda: "its findings are of packages, and the key has none",
    "key-without-packages": lambda: "the key is of packages, and none of its findings names one",
    "no-rule-in-map": lambda tool: f"the rule map gives no category to any rule of {quoted(tool)}",
    "other-versions": lambda findings, theirs: (
        f"the key lists the advisory of {counted(findings, 'finding')} (such as in "
        f"{quoted(theirs)}) only for other versions or packages, so no case matches"
    ),
    "by-place": lambda: "The key has no CWEs, so any finding at a case's place flags it.",
    "checks-by-place": lambda cases: (
        f"it flags {counted(cases, 'case')} by place alone, perhaps for some other fault there"
    ),
    "unpaired-checks": lambda cases: (
        f"it lacks another tool's check in {counted(cases, 'row')}, but has a check of its own "
        "there, which may be for the same fault"
    ),
    "unknown-versions": lambda packages: (
        f"the report does not say which of the key's versions of {listed(packages, 2)} it found"
    ),
    "unlinked-advisories": lambda package, theirs, ours: (
        f"no input says whether its {quoted(theirs)} in {quoted(package)} is the key's "
        f"{quoted(ours)}"
    ),
    "altered-version": lambda theirs, ours: (
        f"it has {quoted(theirs)} where the key has version {quoted(ours)}, which is what a "
        "spreadsheet makes of that"
    ),
    "aliases-of-others": lambda tool, cases: (
        f"{tool} flags {cases:,} of the cases under another id of the advisory, going by the "
        "aliases in other reports."
    ),
    "checks-not-mapped": lambda: (
        "The checks of different tools are different findings, unless --rule-map gives them one "
        "category in a table of tool, rule and category."
    ),
}
REMEDIES = {
    "checks-by-place": (
        "Give --rule-map a table of tool, rule and category, with the categories of the key's cases"
    ),
    "unpaired-checks": (
        "Give --rule-map a table of tool, rule and category that pairs the tools' checks, both "
        "here and to key draft"
    ),
    "unknown-versions": "Keep only the installed versions in the key",
    "unlinked-advisories": "Give each advisory its other ids in the key's column 'aliases'",
    "altered-version": "Correct the key, and import that column as text",
    "packages-without-key": "Give a key of package, version and advisory, or a VEX document",
    "key-without-packages": "Give a dependency scanner's report in its own JSON",
    "no-rule-in-map": "Add its rules, under the start of that name",
}
