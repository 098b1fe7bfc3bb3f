"""The `catlab` command."""

import io
import sys
from typing import NoReturn

import click

from catlab.cli.datasets import fetch, import_
from catlab.cli.handouts import homework, notebook
from catlab.cli.lab import serve
from catlab.cli.models import classify, train
from catlab.cli.terminal import complain
from catlab.errors import CatlabError


class _ServeByDefault(click.Group):
    def parse_args(self, ctx: click.Context, args: list[str]) -> list[str]:
        if not args or (args[0].startswith("-") and args[0] not in ("-h", "--help", "--version")):
            args = ["serve", *args]
        return super().parse_args(ctx, args)


@click.group(
    cls=_ServeByDefault,
    commands=[serve, fetch, import_, train, classify, notebook, homework],
    context_settings={"help_option_names": ["-h", "--help"]},
)
@click.version_option(package_name="catlab")
def catlab() -> None:
    """Watch a machine learn cat / not cat. Without a command, opens the lab."""


def _fail(message: str, status: int = 1) -> NoReturn:
    complain(f"catlab: {message}")
    sys.exit(status)


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        # Windows gives a file or a pipe its old code page, which lacks α, or Russian too.
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(
                encoding=stream.encoding if stream.isatty() else "utf-8", errors="backslashreplace"
            )
    try:
        catlab(prog_name="catlab", standalone_mode=False)
    except click.ClickException as error:
        _fail(error.format_message(), error.exit_code)
    except click.Abort:
        _fail("Interrupted.", 130)
    except CatlabError as error:
        _fail(str(error))
    except OSError as error:
        _fail(f"{error.filename}: {error.strerror}" if error.filename else str(error))
    except MemoryError:
        _fail("There is not enough memory for this.")
