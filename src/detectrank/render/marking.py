"""What the commands for marking say."""

from collections import defaultdict
from collections.abc import Iterator, Sequence

from detectrank import limits
from detectrank.errors import listed
from detectrank.model.key_sheet import KeySheet
from detectrank.model.marking import Agreement, Review, ReviewPage, Unread
from detectrank.render.key_sheet import sheet_csv
from detectrank.render.numbers import amount, percent

UNREAD: dict[Unread, str] = {
    "missing": "is not in the source folder, or cannot be read",
    "outside": "lies outside the source folder",
    "too-large": f"is larger than {limits.SOURCE_FILE_BYTES // limits.MIB} MiB",
    "not-text": "is not text",
}
_MOST_DISPUTES = 20
_SWAYING = ("found_by", "rules")


def rows_csv(sheet: KeySheet, rows: Sequence[int]) -> str:
    """Return some rows of a key, without the columns that name the tools."""
    hidden = set(map(sheet.heading, _SWAYING))
    columns = [column for column in sheet.columns if column not in hidden]
    return sheet_csv(KeySheet(columns, [sheet.rows[row] for row in rows]))


def next_advice(listed_rows: int, unmarked: int, key: str) -> str:
    if not unmarked:
        return "Every row is marked."
    return (
        f"Rows to mark next: {amount(listed_rows)} of {amount(unmarked)} unmarked. "
        f"Mark them in {key} from the top of this list down, then compare again."
    )


def unread_notes(review: Review) -> Iterator[str]:
    """Yield a sentence for each reason why the page has no code for some rows."""
    files = defaultdict(list)
    for each in review.rows:
        if each.file is not None and (why := review.files[each.file].unread):
            files[why].append(review.key.cases[each.row].file)
    for why, names in files.items():
        rows = "1 row" if len(names) == 1 else f"{len(names):,} rows"
        yield f"No code for {rows}, whose file {UNREAD[why]}: {listed(dict.fromkeys(names), 3)}."


def page_written(page: ReviewPage) -> Iterator[str]:
    yield from page.notes
    yield f"Rows to mark: {page.unmarked:,}. Open {page.path} in a browser."
    masked = (
        f" Lines with a possible secret masked: {page.masked_lines:,}." if page.masked_lines else ""
    )
    yield f"The page holds source code, so share it only as you would the code.{masked}"


def agreement_lines(found: Agreement, out: str) -> Iterator[str]:
    if both := found.marked_by_both:
        kappa = "" if found.kappa is None else f"; Cohen's kappa is {found.kappa:z.2f}"
        agreed = f"{found.agreed:,} of the {both:,} rows that both marked"
        yield f"They agree on {agreed} ({percent(found.agreed / both)}){kappa}."
    else:
        yield "No row was marked by both, so their agreement is unknown."
    yield f"Marks in {out}: {found.marked:,}."
    if found.disputes:
        yield f"Disputed, and left unmarked for key review to show first: {len(found.disputes):,}."
    for each in found.disputes[:_MOST_DISPUTES]:
        true, false = found.names[:: 1 if each.first else -1]
        yield f"  {each.id}, {each.place}: true in {true}, false in {false}"
    if len(found.disputes) > _MOST_DISPUTES:
        yield "  The column 'dispute' has them all."
