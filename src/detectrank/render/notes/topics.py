"""The words for the problems and notes of dependency, secret and configuration scanners."""

from collections.abc import Callable

from detectrank.errors import quoted

WORDS: dict[str, Callable[..., str]] = {
    "packages-without-key": lambda: "its findings are of packages, and the key has none",
    "key-without-packages": lambda: "the key is of packages, and none of its findings names one",
    "no-rule-in-map": lambda tool: f"the rule map gives no category to any rule of {quoted(tool)}",
    "other-versions": lambda findings, theirs: (
        f"the key has another version or package for {findings:,} of its findings "
        f"(such as {quoted(theirs)}), and these match no case"
    ),
    "by-place": lambda: "The key has no CWEs, so any finding at a case's place flags it.",
    "by-place-without-map": lambda: (
        "The key has no CWEs, so any finding at a case's place flags it, whatever the rule checks. "
        "To match by category, give --rule-map a table of tool, rule and category."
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
    "packages-without-key": "Give a key of package, version and advisory, or a VEX document",
    "key-without-packages": "Give a dependency scanner's report in its own JSON",
    "no-rule-in-map": "Add its rules, under the start of that name",
}
