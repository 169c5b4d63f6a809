"""The ``detectrank`` command: its subcommands and its exit status."""

import gc
import os
import signal
import sys
from collections.abc import Sequence

from cyclopts import App, CycloptsError, MissingArgumentError, Parameter, UnusedCliTokensError

from detectrank.cli.process import drop, open_closed_streams, unwind_when_ended
from detectrank.errors import InputError, listed, one_line
from detectrank.version import __version__

# Each is the function of that name in the module of that name, loaded only when it is asked for.
COMMANDS = {
    "compare": "Score tools and rank them for each scenario.",
    "tune": "Find each tool's best threshold or setting.",
    "gate": "Fail when a tool got worse than its baseline.",
    "explain": "Say why a case was missed or a finding did not match.",
    "key": "Draft, mark and update an answer key for your own code.",
    "formats": "List the formats that are read.",
    "survey": "Write a questionnaire on what matters in a tool.",
    "weights": "Turn a panel's answers into scenario weights.",
    "efficiency": "Rate units by what they achieve for what they spend.",
    "report": "Render a saved result in any format.",
    "schema": "Print the JSON Schema of saved results.",
    "demo": "Compare two scanners on an embedded example.",
    "example": "Copy sample inputs to a folder.",
}
_ENDED_BY_SIGPIPE = 141  # as a shell reports it; Windows has no such signal to name
_CONFIG = "--config"
_EXAMPLE = """For example:
  detectrank demo
  detectrank example
  detectrank compare examples/published-counts.csv"""
_EPILOGUE = """--config FILE takes the inputs and options from a TOML file.
To get the files under examples/, run: detectrank example"""


def build(chosen: str | None) -> App:
    """Return the application. A summary would replace the `chosen` command's own, fuller help."""
    app = App(
        name="detectrank",
        help="Which security tool should we use, at what setting, and how sure is that?",
        help_epilogue=_EPILOGUE if chosen in COMMANDS else _EXAMPLE,
        help_format="plaintext",
        version=__version__,
        default_parameter=Parameter(negative=(), show_default=_shown_default),
        result_action="return_value",
        suppress_keyboard_interrupt=False,
    )
    app.register_install_completion_command()
    for place, (name, summary) in enumerate(COMMANDS.items()):
        target = f"detectrank.cli.{name}:{name}"
        app.command(target, name=name, help=None if name == chosen else summary, sort_key=place)
    return app


def main(arguments: Sequence[str]) -> int:
    """Run a command and return its exit status: 0 done, 1 a gate failed, 2 bad input or usage."""
    try:
        arguments, config = _without_config(arguments)
        app = build(arguments[0] if arguments else None)
        if config:
            from detectrank.cli.config import ConfigFile

            app.config = ConfigFile(config, list(COMMANDS), app)
        status = app(arguments, exit_on_error=False, print_error=False)
        sys.stdout.flush()
    except InputError as error:
        return _complain(str(error))
    except CycloptsError as error:
        return _complain(f"{_misuse(error)} See --help.")
    except MemoryError:
        return _complain("out of memory. Split the input, or use a machine with more.")
    except KeyboardInterrupt:
        return 128 + signal.SIGINT
    except BrokenPipeError:
        drop(sys.stdout)
        return _ENDED_BY_SIGPIPE
    except OSError as error:
        drop(sys.stdout)
        return _complain(f"{error.filename or 'standard output'}: {error.strerror or error}.")
    return int(status or 0)


def run() -> None:
    # Our matrices are small: more threads would cost more to start and wake than they save.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    # A run makes many objects and few cycles, so looking for cycles often is time lost.
    gc.set_threshold(500_000)
    open_closed_streams()
    unwind_when_ended()
    status = main(sys.argv[1:])
    gc.freeze()  # which spares a last search on the way out
    sys.exit(status)


def _without_config(arguments: Sequence[str]) -> tuple[list[str], str | None]:
    """Return a command line without the option, and the file that it names."""
    rest, file = [], None
    tokens = iter(arguments)
    for token in tokens:
        if token.partition("=")[0] != _CONFIG:
            rest.append(token)
        elif file is not None or not (file := token[len(_CONFIG) + 1 :] or next(tokens, None)):
            raise InputError(f"{_CONFIG} needs exactly one file", "Name a TOML file after it")
    return rest, file


def _shown_default(value: object) -> str | None:
    return None if value in (None, ()) or isinstance(value, bool) else str(value)


def _misuse(error: CycloptsError) -> str:
    """Return what is wrong with a command line, without the parser's own terms."""
    if isinstance(error, UnusedCliTokensError):
        return (
            f"did not expect {listed(error.unused_tokens or [])}. "
            "Give an option one value, and a flag such as --json none."
        )
    if isinstance(error, MissingArgumentError) and error.argument:
        return f"{' '.join(error.command_chain or ())} needs a value for {error.argument.name}."
    error.verbose = False
    return str(error)


def _complain(message: str) -> int:
    try:
        print(f"detectrank: error: {one_line(message)}", file=sys.stderr, flush=True)
    except OSError:
        drop(sys.stderr)
    return 2
