"""Spaces that editing by hand leaves around the names by which a finding is matched."""

from functools import cache

from msgspec.structs import replace

from detectrank.model.scan import Finding, Package


def trimmed(findings: list[Finding]) -> list[Finding]:
    """Return the findings with no space around a rule, an alias, a resource or a package."""

    @cache
    def names(
        rule: str | None, aliases: tuple[str, ...], resource: str | None, package: Package | None
    ) -> dict[str, object] | None:
        given = {"rule": rule, "aliases": aliases, "resource": resource, "package": package}
        tidy: dict[str, object] = {
            "rule": _trim(rule),
            "aliases": tuple(each.strip() for each in aliases),
            "resource": _trim(resource),
            "package": package
            and replace(package, name=package.name.strip(), version=_trim(package.version)),
        }
        return None if tidy == given else tidy

    rules = {each.rule for each in findings}
    has_topics = [each for each in findings if each.aliases or each.resource or each.package]
    if not has_topics and all(_trim(rule) == rule for rule in rules):
        return findings
    return [
        replace(each, **tidy)
        if (tidy := names(each.rule, each.aliases, each.resource, each.package))
        else each
        for each in findings
    ]


def _trim(text: str | None) -> str | None:
    return text.strip() if isinstance(text, str) else text
