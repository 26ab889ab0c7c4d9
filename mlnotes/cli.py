"""The `mlnotes` command. Each subcommand imports what it needs, so that all start quickly."""

from pathlib import Path
from typing import Any

import click

FOLDER = click.Path(file_okay=False, path_type=Path)


class Commands(click.Group):
    """Shows bad input and file trouble as a message, without a traceback."""

    def invoke(self, ctx: click.Context) -> Any:
        try:
            return super().invoke(ctx)
        except BrokenPipeError:
            raise  # click ends quietly on `mlnotes status | head`
        except (ValueError, OSError) as error:
            raise click.ClickException(str(error)) from error


@click.group(cls=Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="mlnotes")
def main() -> None:
    """A machine-learning course in Jupyter notebooks. Begin with `mlnotes start`."""


@main.command()
@click.argument("folder", type=FOLDER, required=False)
@click.option("--no-browser", is_flag=True, help="Only print the address.")
@click.option("--port", type=click.IntRange(0, 65535), default=8888, help="The first port to try.")
def start(folder: Path | None, no_browser: bool, port: int) -> None:
    """Open the course in JupyterLab.

    Copies the lessons that are missing into FOLDER (default: my-mlnotes). Never overwrites work.
    """
    from mlnotes.workbook.folder import copy_missing, locate
    from mlnotes.workbook.launch import serve

    folder = locate(folder)
    copy_missing(folder)
    click.echo(f"Your lessons are in {folder}")
    serve(folder, port, browser=not no_browser)
