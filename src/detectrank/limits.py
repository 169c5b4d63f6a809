"""The stated limits. docs/limits.md lists the same figures."""

from dataclasses import dataclass

from detectrank.errors import InputError


@dataclass(frozen=True)
class Limit:
    most: int
    unit: str
    remedy: str

    def check(self, amount: float, file: str | None = None) -> None:
        """Refuse an `amount` past the limit."""
        if amount > self.most:
            raise InputError(
                f"more than the limit of {self.most:,} {self.unit}", self.remedy, file=file
            )


MIB = 2**20
FREE_EXPANSION = 128 * MIB
SOURCE_FILE_BYTES = 20 * MIB  # the marking page shows no code of a larger file
TRACED_FILE_BYTES = 2 * MIB  # a larger file is data or generated, and edits are not traced in it
CONTEXT_LINES = 200

FILE_SIZE = Limit(
    2048 * MIB,
    "bytes for an input that is read whole, after decompression",
    "Split it; score tables in plain UTF-8 CSV or Parquet files have no size limit",
)
EXPANSION = Limit(200, "to 1 compression, once past 128 MiB", "If it is sound, decompress it")
WORKBOOK_SIZE = Limit(1024 * MIB, "bytes in an unpacked workbook", "Save it as CSV or Parquet")
CELLS = Limit(
    50_000_000, "cells in a sheet, empty ones included", "Clear the cells far outside the table"
)
SPARSE_CELLS = Limit(
    3_000_000, "cells in a sheet that is nine tenths empty", "Clear the cells far outside the table"
)
SOURCE_FILE = Limit(64 * MIB, "bytes in a file whose lines are followed", "Retire its rows")
COLUMNS = Limit(10_000, "columns", "Keep only the columns that are needed")
TOOLS = Limit(200, "tools", "Compare fewer at a time")
SETTINGS = Limit(20_000, "rows of counts or rates", "Keep the settings on each tool's hull")
KEY_ROWS = Limit(1_000_000, "rows in a key to mark or update", "Keep a key for each project")
REVIEW_LINES = Limit(
    2_000_000, "lines of code for a marking page", "Use --count, or a smaller --context"
)
RULES = Limit(50_000, "rules to choose among", "Leave out --rules")
REVIEW_ROWS = Limit(200_000, "rows for a marking page", "Mark one project at a time")
SCENARIOS = Limit(50, "scenarios", "Use fewer at a time")
CRITERIA = Limit(30, "criteria", "Merge or drop the least important")
UNITS = Limit(20_000, "units", "Rate comparable groups of units apart")
UNIT_COLUMNS = Limit(30, "inputs and outputs", "Merge or drop the least important")
UNIT_SPREAD = Limit(10**9, "to 1 within a column", "Correct it, or write 0 if it means none")
CLASSIFIED_UNITS = Limit(5_000, "units to classify", "Leave out --classify: --new is exact")
EXPERTS = Limit(50_000, "experts", "Pool comparable groups apart")
JUDGMENTS = Limit(2_000_000, "pairs over all experts and scenarios", "Use fewer at a time")
QUESTIONS = Limit(2_000, "pairs in a questionnaire", "Ask about fewer criteria or scenarios")
ATTACK_KINDS = Limit(2_000, "kinds of attack", "Merge them, or rename the column category")
LOG_LINE = Limit(64_000_000, "characters in a line of a log", "Put each record on its own line")
TIMED_CELLS = Limit(
    200_000_000,
    "cells in a score table with times",
    "Score a shorter period or, if its rows are labelled events, pass --independent-rows",
)
INCIDENTS = Limit(20_000, "incidents", "Score a shorter period")
STREAMS = Limit(20_000, "streams", "Score fewer at a time, or leave the column out")
REPLICATES = Limit(100_000, "replicates", "Ask for fewer")
RANKED_DRAWS = Limit(12_000_000, "replicates of all tools in all scenarios", "Ask for fewer")
DRAWS = Limit(
    3_000_000, "replicates of all tools together", "Ask for fewer, or compare fewer tools"
)
WEIGHT_RANGE = 1e100  # how far from 1 the greatest row weight may be: squares must stay finite

# Not refusals: a score table with more cells is streamed, and ranked so many rows at a time.
CELLS_IN_MEMORY = 50_000_000
SLICE_ROWS = 2_000_000
GREATEST_COST = 1e18


def check_expansion(unpacked: int, packed: int, file: str) -> None:
    """Refuse compressed data of which so many bytes have come from so few."""
    if unpacked > FREE_EXPANSION:
        EXPANSION.check(unpacked / packed, file)
