"""The log of a tool that raised nothing."""

from detectrank.readers.input_file import InputFile
from detectrank.readers.logs.lines import Lines
from detectrank.readers.logs.rows import Log


def read(input_file: InputFile) -> Log:
    return Lines(input_file.source).log(iter(()), "severity")
