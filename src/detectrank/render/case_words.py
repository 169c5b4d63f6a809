"""What a case is about, in a few words."""

from detectrank.model.scan import ANY_PACKAGE, NO_CATEGORY, Case
from detectrank.model.triage import AND


def topic_of(case: Case) -> str:
    """Return its advisory, checks or category; nothing if it has a CWE or only a place."""
    if case.advisories or case.cwes:
        return "".join(case.advisories[:1])
    return AND.join(case.checks) if case.category == NO_CATEGORY else case.category


def location_of(case: Case) -> str | None:
    if case.package:
        return "any package" if case.package.name == ANY_PACKAGE else str(case.package)
    return case.file or case.url or case.resource
