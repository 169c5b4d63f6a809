"""Which host of the key each host of a report means.

One application is often scanned at several addresses, so a report's only host may stand for the
key's. Where a report covers several hosts, each is a site of its own.
"""

from collections.abc import Mapping, Set

Pages = Mapping[str, Set[str]]  # by host; those that were written without one are under ""


def resolve_hosts(report: Pages, key: Pages) -> dict[str, str | None]:
    """Return the key's host for each of a report's, or None where it may be any of the key's.

    A host that is certainly not in the key is left out.
    """
    theirs, ours = report.keys() - {""}, key.keys() - {""}
    hosts: dict[str, str | None] = {host: host for host in theirs & ours}
    if "" in report:
        hosts[""] = _only_host(report[""], key)
    if theirs & ours:
        return hosts
    if len(theirs) == 1:
        return hosts | {host: _only_host(report[host], key) for host in theirs}
    sharing = [h for h in theirs if any(not report[h].isdisjoint(each) for each in key.values())]
    return hosts | dict.fromkeys(sharing, "" if len(sharing) == 1 and not ours else None)


def _only_host(pages: Set[str], key: Pages) -> str | None:
    """Return the key's only host, or the only one that has all of these pages that the key has."""
    ours = key.keys() - {""}
    if len(ours) <= 1:
        return min(ours, default="")
    shared = {host: pages & key[host] for host in ours}
    known = set().union(*shared.values())
    having_all = [host for host in ours if shared[host] == known]
    return having_all[0] if len(having_all) == 1 else None
