"""The way in to the readers of alert logs."""

from collections.abc import Sequence
from dataclasses import replace

import polars as pl

from detectrank import limits, progress
from detectrank.errors import InputError
from detectrank.model.alerts import Alerts
from detectrank.model.notes import Note
from detectrank.readers.empty_outputs import is_empty_log
from detectrank.readers.five_tuples import coded, five_tuples
from detectrank.readers.logs.formats import log_format
from detectrank.readers.logs.rows import LogRows
from detectrank.readers.logs.severities import floors_of, is_unordered
from detectrank.readers.source import Source
from detectrank.readers.tables.cells import tidy
from detectrank.readers.times import Clock, lack_seconds


def read_alerts(files: Sequence[Source], clock: Clock) -> list[Alerts]:
    """Return the alerts in one log, which rotation may have spread over several files.

    There is one value for each tool in it. Its `tool` is "" unless a column names it.
    """
    files = [file for file in files if not is_empty_log(file)] or files
    logs = [_read(file) for file in files]
    rows = pl.concat([log.rows for log in logs], how="vertical_relaxed")

    def error_at(row: int, cause: str, remedy: str) -> InputError:
        for log in logs:
            if row < log.rows.height:
                break
            row -= log.rows.height
        return log.error_at(row, cause, remedy)

    instants = clock.instants(rows["time"], files[0].label, error_at, logs[0].dates)
    rows = rows.with_columns(to_the_minute=lack_seconds(rows["time"], instants))
    rows = rows.with_columns(time=instants, tool=tidy(rows["tool"]).fill_null(""))
    rows = rows.sort("time", "rule", maintain_order=True)
    limits.TOOLS.check(rows["tool"].n_unique(), files[0].label)
    by_tool = [each for _, each in rows.group_by(pl.col("tool").str.to_lowercase())] or [rows]
    joined = replace(logs[0], notes=[note for log in logs for note in log.notes])
    tools = [_alerts(replace(joined, rows=each), files[0]) for each in by_tool]
    return sorted(tools, key=lambda each: each.tool)


def _read(file: Source) -> LogRows:
    if (known := log_format(file)) is None:
        raise file.error("not an alert log, as the files beside it are", "Narrow the glob")
    progress.tell(f"Reading {file.name}")
    return known.read(file)


def _alerts(log: LogRows, file: Source) -> Alerts:
    rows, notes = log.rows, list(log.notes)
    severities, streams = coded(rows["severity"]), coded(rows["stream"])
    floors, grade = floors_of(severities, log.scale)
    if is_unordered(severities, log.scale):
        notes.append(Note("severity-unordered", {"file": file.name}))
    messages = rows.select("rule", "message").drop_nulls().unique("rule", keep="last")
    return Alerts(
        tool=rows["tool"].mode().sort()[0] if rows.height else "",
        origin=file.label,
        time=rows["time"].to_numpy(),
        rule=coded(rows["rule"]),
        grade=grade,
        floors=floors,
        stream=streams if any(streams.names) else None,
        five_tuples=five_tuples(rows),
        messages=dict(messages.iter_rows()),
        notes=notes,
        from_empty_file=is_empty_log(file),
        to_the_minute=rows["to_the_minute"].all(),
    )
