"""Results that were saved with --json."""

import json
import os
from collections.abc import Iterator
from contextlib import contextmanager

import msgspec

from detectrank.errors import InputError, quoted
from detectrank.files import Target
from detectrank.model.result import FORMAT, Result
from detectrank.model.saved import RESULT_TYPES, result_type
from detectrank.readers.saved_faults import faults
from detectrank.readers.source import Source

_REMEDY = "Save it again with detectrank ... --json > FILE"
_MISFITS = LookupError, ValueError, TypeError, AttributeError, ArithmeticError, StopIteration


class _Stamp(msgspec.Struct):
    format: int | None = None
    command: str | None = None


def read_saved(source: Source) -> Result:
    content = source.read()
    try:
        text = content.decode(json.detect_encoding(content))
        stamp = msgspec.json.decode(text, type=_Stamp)
        if stamp.format is not None and stamp.format > FORMAT:
            cause = f"saved in the newer format {stamp.format}; this release reads up to {FORMAT}"
            raise source.error(cause, "Upgrade detectrank")
        if stamp.format not in range(1, FORMAT + 1) or stamp.command not in RESULT_TYPES:
            raise source.error("not a result saved by detectrank", _REMEDY)
        result = msgspec.json.decode(text, type=result_type(stamp.command))
    except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
        raise source.error(f"the saved result is damaged ({error})", _REMEDY) from error
    if fault := next(faults(result), None):
        raise source.error(f"the saved result is damaged ({fault})", _REMEDY)
    return result


@contextmanager
def blamed_on(saved: Target) -> Iterator[None]:
    """Refuse a saved result whose parts, each of the right type, prove not to fit together."""
    try:
        yield
    except InputError:
        raise
    except _MISFITS as error:
        fault = f"its parts do not fit together: {quoted(error)}"
        if isinstance(error, KeyError):
            fault = f"it has nothing for {quoted(error.args[0])}"
        cause = f"the saved result is damaged ({fault})"
        raise InputError(cause, _REMEDY, file=os.fspath(saved)) from error
