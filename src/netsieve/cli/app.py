"""The `netsieve` program: its commands, and how it ends."""

import sys
from typing import Annotated

import typer

import netsieve
from netsieve.cli.estimate import estimate
from netsieve.cli.fit import fit
from netsieve.cli.groups import groups
from netsieve.cli.info import info
from netsieve.cli.interrupts import quiet_interrupts
from netsieve.cli.reproduce import reproduce
from netsieve.cli.sample import sample
from netsieve.cli.simulate import simulate
from netsieve.cli.study import study
from netsieve.cli.terminal import tell
from netsieve.errors import InputError

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
    context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 100},
)
for command in (study, info, sample, groups, estimate, fit, simulate, reproduce):
    app.command()(command)


def _print_version(asked: bool) -> None:
    if asked:
        print(f"netsieve {netsieve.__version__}")
        raise typer.Exit


@app.callback()
def _before_any_command(
    context: typer.Context,
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Tell which structure of a network is real and which comes from sampling it."""
    # Loading Numba would be most of the time of `info` on a small file.
    if context.invoked_subcommand != "info" and not {"-h", "--help"} & set(sys.argv):
        from netsieve.compiled import on_first_compile

        on_first_compile(lambda: tell("Compiling kernels for this machine; later runs skip this."))


def main() -> None:
    """Run a command. A user's mistake ends in one line on standard error and exit status 1."""
    try:
        with quiet_interrupts():
            app(prog_name="netsieve")
    except InputError as error:
        cause = str(error)
    except OSError as error:
        cause = f"{error.filename}: {error.strerror}" if error.filename else str(error)
    except MemoryError:
        cause = "out of memory; try a smaller job, fewer workers, or a machine with more memory"
    # Out here the failed job's memory is free again.
    tell(f"Error: {cause}")
    sys.exit(1)
