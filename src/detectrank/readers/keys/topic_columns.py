"""The columns of a key's table that say what a case is about, where a CWE does not."""

import re
from collections.abc import Sequence

import numpy as np
from msgspec import structs

from detectrank.model.key_sheet import OUT_OF_USE
from detectrank.model.names import normalise
from detectrank.model.scan import ANY_PACKAGE, NO_CATEGORY, Case, Package
from detectrank.readers import column_names as names
from detectrank.readers.columns import cwe_column, optional_text
from detectrank.readers.keys.row_status import statuses_of
from detectrank.readers.package_columns import advisory_column, package_column
from detectrank.readers.packages import package_case
from detectrank.readers.tables.table import InputTable

_VERSIONS = re.compile(r".*(version.*|ver\.?)|release|installed")
_A_CWE = re.compile(r"(?i)cwe[-_ :]*\d")


def with_topics(table: InputTable, cases: list[Case], has_ids: bool) -> list[Case]:
    """Return the cases with their packages, advisories, resources and checks."""
    if not any(table.find(*each) for each in (names.ADVISORY, names.RESOURCE, names.CHECK)):
        return cases
    packages, advisories = package_column(table), advisory_column(table)
    if any(packages):
        unnamed = np.array(
            [bool(p and not ids) for p, ids in zip(packages, advisories, strict=True)]
        )
        if unnamed.any():
            raise table.error("the package has no advisory", "Add one", int(unnamed.argmax()))
    resources, checks = optional_text(table, *names.RESOURCE), optional_text(table, *names.CHECK)
    versions = optional_text(table, *names.VERSION)
    if any(each and not each.version for each in packages):
        _refuse_versions_elsewhere(table)
    filled: list[Case] = []
    for case, package, ids, resource, check in zip(
        cases, packages, advisories, resources, checks, strict=True
    ):
        # Beside a file and a CWE, these columns are remarks on a flaw in the code.
        if case.cwes and (case.file or case.url):
            filled.append(case)
        elif ids and (package or not (case.file or case.url)):
            if not package:
                _check_any_package(table, versions[len(filled)], len(filled))
            own = package_case(package or Package(ANY_PACKAGE), ids, case.vulnerable)
            category = own.category if case.category == NO_CATEGORY else case.category
            name = case.id if has_ids else own.id
            filled.append(structs.replace(own, id=name, category=category, project=case.project))
        else:
            some = tuple(re.split(r"\s+\+\s+|\s*[,;]\s*", check)) if check else ()
            filled.append(structs.replace(case, resource=resource, checks=some))
    return filled


def _check_any_package(table: InputTable, version: str | None, row: int) -> None:
    """Keep a row from being about every package only because its own was not found."""
    if version or not (table.find(*names.PACKAGE) or table.find(*names.PURL)):
        remedy = "Name it in a column 'package'; leave that and the version empty for any package"
        raise table.error("the advisory has no package", remedy, row)


def _refuse_versions_elsewhere(table: InputTable) -> None:
    for column in () if table.find(*names.VERSION) else table.columns:
        if _VERSIONS.fullmatch(normalise(column)):
            remedy = "Name it version, or add an empty column of that name for every version"
            raise table.error("this may hold the packages' versions", remedy, column=column)


def key_cwes(table: InputTable) -> Sequence[tuple[int, ...]]:
    """Return each row's CWEs. A row may lack them if it says what it is about, or is unused."""
    if table.find(*names.CWE) is None:
        _refuse_cwes_elsewhere(table)
        return [()] * len(table)
    others = [optional_text(table, *each) for each in (names.ADVISORY, names.RESOURCE, names.CHECK)]
    unused = [status in OUT_OF_USE for status in statuses_of(table)]
    cwes = cwe_column(table, optional=any(unused) or any(map(any, others)))
    lacking = np.array([not any(row) for row in zip(cwes, unused, *others, strict=True)])
    column = table.column(*names.CWE)
    table.refuse(lacking, column, "is not a CWE", "Write its number, such as 89 or CWE-89")
    return cwes


def _refuse_cwes_elsewhere(table: InputTable) -> None:
    """Keep a key whose CWEs are under an unknown heading from matching by place alone."""
    if table.find(*names.ADVISORY):
        return
    for column in table.columns:
        cells = [str(cell) for cell in table.frame[column] if cell]
        if "cwe" in column.lower() or (cells and all(map(_A_CWE.match, cells))):
            remedy = "Name it cwe, or remove it to match by place alone"
            raise table.error("this seems to hold CWEs", remedy, column=column)
