"""`update_key` and `import_marks`: a key that lasts, and the marks that exist already."""

from collections.abc import Sequence
from typing import Unpack

from msgspec import structs

from detectrank.api.argument_types import type_checked
from detectrank.api.inputs import in_words
from detectrank.api.key_files import check_new_key, write_sheet
from detectrank.errors import InputError
from detectrank.evidence.options import FindingOptions
from detectrank.evidence.scans.reports import Report, check_tolerance, open_reports, read_reports
from detectrank.evidence.scans.runs import with_runs
from detectrank.evidence.scans.update.triage import with_fixed_as_live
from detectrank.evidence.scans.update.update import CodeChange, Updated, updated
from detectrank.model.arguments import FilePath, TableInput
from detectrank.model.key_sheet import KeySheet, MarkedSheet
from detectrank.model.key_update import KeyUpdate
from detectrank.readers.code.folder import open_folder
from detectrank.readers.code.git import open_repository
from detectrank.readers.keys.sheet import read_sheet
from detectrank.readers.source import open_source
from detectrank.render.key_update import REMEDIES, summary, warning
from detectrank.render.notes import worded


@type_checked
def update_key(
    key: TableInput,
    reports: TableInput = (),
    *,
    out: FilePath,
    old: FilePath | None = None,
    new: FilePath | None = None,
    repo: FilePath | None = None,
    since: str | None = None,
    until: str | None = None,
    project: str | None = None,
    line_tolerance: int = 0,
    **options: Unpack[FindingOptions],
) -> KeyUpdate:
    """Write a marked key again, for newer code and with new findings, and return what was done.

    Parameters
    ----------
    key
        A key that is a table. It is left as it is.
    reports
        Scans of the newer code, by any tools.
    out
        A new CSV file for the updated key.
    old
        The folder with the code that was marked.
    new
        The folder with the code as it is now.
    repo
        In place of those two, a git repository, or the folder in it at which the key's paths start.
    since
        The commit that was marked.
    until
        The commit that was scanned, if it is not the files as they are now.
    project
        The project whose code this is, where the key has several.
    line_tolerance
        Merge findings of one flaw that are up to this many lines apart.

    Examples
    --------
    >>> key = [{"id": "a", "file": "app.py", "line": 7, "cwe": 89, "vulnerable": True}]
    >>> findings = [{"file": "app.py", "line": line, "cwe": 89} for line in (7, 30)]
    >>> detectrank.update_key(key, findings, out="updated.csv").added
    ['finding-1']
    """
    check_tolerance(line_tolerance)
    check_new_key(out)
    change = _change(old, new, repo, since, until, project)
    has_reports = not isinstance(reports, list | tuple) or bool(reports)
    if not (change or has_reports):
        remedy = "Give reports, or the code as --old and --new, or as --repo and --since"
        raise InputError("there is nothing to update the key with", remedy)
    marked = _key(key, options)
    read = _reports(reports, options) if has_reports else []
    return _written(updated(marked, read, options, change=change, tolerance=line_tolerance), out)


@type_checked
def import_marks(
    exports: TableInput,
    *,
    out: FilePath,
    into: TableInput | None = None,
    count_fixed: bool = False,
    line_tolerance: int = 0,
    **options: Unpack[FindingOptions],
) -> KeyUpdate:
    """Write a key that is marked with the triage in some exports, and return what was done.

    Parameters
    ----------
    exports
        Findings from GitHub code scanning, Semgrep's platform, DefectDojo or SonarQube, or SARIF.
    out
        A new CSV file for the key.
    into
        A key to merge them with. Its marks stand, and its file is left as it is.
    count_fixed
        Count fixed findings as flaws, for scans of the code from before they were fixed.
    line_tolerance
        Merge findings of one flaw that are up to this many lines apart.

    Examples
    --------
    >>> from pathlib import Path
    >>> _ = Path("dojo.json").write_text('''{"findings": [{"title": "SQL", "severity": "High",
    ...     "cwe": 89, "file_path": "app.py", "line": 7, "false_p": true}]}''')
    >>> detectrank.import_marks("dojo.json", out="imported.csv").marked_false
    ['finding-1']
    """
    check_tolerance(line_tolerance)
    check_new_key(out, "Choose another name; to merge with this key, give it after --into")
    marked = MarkedSheet(KeySheet([], []), [], [], []) if into is None else _key(into, options)
    read = _reports(exports, options)
    if count_fixed:
        read = list(map(with_fixed_as_live, read))
    done = updated(marked, read, options, tolerance=line_tolerance, is_import=True)
    if not done.sheet.rows:
        cause = "no finding has both a place and a CWE, so there is nothing to import"
        raise InputError(cause, " ".join(in_words(done.notes)), file=read[0].source.label)
    return _written(done, out)


def _key(given: TableInput, options: FindingOptions) -> MarkedSheet:
    source = open_source(given, options.get("sheet"))
    if source.rest:
        raise source.error("this names several files", "Update each key by itself")
    marked = read_sheet(source)
    if not all(case.file or case.url or case.package or case.resource for case in marked.cases):
        raise source.error("its cases are numbered tests", "Give a key for your own code")
    return marked


def _reports(given: TableInput, options: FindingOptions) -> Sequence[Report]:
    return with_runs(read_reports(open_reports(given, options.get("sheet"))))[0]


def _change(
    old: FilePath | None,
    new: FilePath | None,
    repo: FilePath | None,
    since: str | None,
    until: str | None,
    project: str | None,
) -> CodeChange | None:
    has_folders = old is not None or new is not None
    has_history = any(each is not None for each in (repo, since, until))
    if old is not None and new is not None and not has_history:
        return CodeChange(open_folder(old), open_folder(new), project)
    if since is not None and not has_folders:
        repository = open_repository("." if repo is None else repo)
        before = repository.commit(since)
        now = repository.checkout() if until is None else repository.commit(until)
        return CodeChange(before, now, project)
    if has_folders or has_history or project is not None:
        remedy = "Give either --old and --new, or --repo and --since"
        raise InputError("it is not clear which two versions of the code to follow", remedy)
    return None


def _written(done: Updated, out: FilePath) -> KeyUpdate:
    for problem in done.problems:
        if problem.blocking:
            raise InputError(worded(problem), REMEDIES[problem.code], file=problem.file)
    notes = list(map(warning, done.problems)) + in_words(done.notes)
    account = structs.replace(done.account, notes=notes)
    write_sheet(done.sheet, out)
    return structs.replace(account, summary=summary(account, str(out)))
