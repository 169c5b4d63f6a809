"""The log of a tool that raised nothing."""

from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.lines import LogLines
from detectrank.readers.logs.rows import LogRows


def read(input_file: InputFile) -> LogRows:
    return LogLines(input_file.source).log(iter(()), "severity")
