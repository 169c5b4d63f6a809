"""CWEs that scanners give to one and the same flaw, though MITRE's hierarchy keeps them apart.

They only join findings that lie at one place into a row of a key. They never make a match.
"""

from functools import cache

from detectrank.methods.matching.cwe import related

_NAMES_OF_ONE_FLAW = (
    {78, 94, 95},  # eval and exec
    {89, 704, 915},  # SQL built from input
    {20, 502},  # unsafe deserialisation
    {20, 611, 776},  # unsafe XML parsing
    {22, 23, 36, 73},  # a path built from input
    {79, 80, 94, 96, 116, 1336},  # a template without escaping
    {94, 215, 489},  # a debugger left on
    {200, 605, 668, 1327},  # listening on every interface
    {22, 939},  # opening a URL of any scheme
    {918, 939},
    {326, 327, 328, 916},  # weak cryptography
    {327, 330, 338},  # weak random numbers
    {295, 297, 319, 322},  # a peer that is not verified
    {259, 321, 547, 798},  # a hard-coded secret
    {377, 379},  # an unsafe temporary file
    {400, 730, 1333},  # a slow regular expression
)


@cache
def same_flaw(cwe: int) -> frozenset[int]:
    """Return the CWEs that another finding of the same flaw may have."""
    return related(cwe).union(*(names for names in _NAMES_OF_ONE_FLAW if cwe in names))


def has_other_names(cwes: tuple[int, ...]) -> bool:
    """Tell whether some of a row's CWEs are together only as names of one flaw."""
    return any((same_flaw(cwe) - related(cwe)).intersection(cwes) for cwe in cwes)
