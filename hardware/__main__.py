"""`python -m hardware` writes generated/ afresh, or the parts for another load cell."""

import shutil
from pathlib import Path

import click

from hardware.catalogue import GENERATED, for_cell, outputs
from hardware.load_cell import known_cells, read_cell


@click.command()
@click.option(
    "--cell", metavar="NAME|FILE", help=f"{', '.join(known_cells())}, or a file like theirs."
)
@click.option("--out", type=click.Path(file_okay=False, path_type=Path), help="Where its files go.")
def main(cell: str | None, out: Path | None) -> None:
    """Regenerate the parts list, wiring, printed parts, drawings, stickers and figures."""
    if (cell is None) != (out is None):
        raise click.UsageError("--cell and --out go together.")
    if cell is None and shutil.which("dot") is None:
        raise click.ClickException("The wiring diagrams need Graphviz. Install it and try again.")
    try:
        wanted = outputs() if cell is None else for_cell(read_cell(cell))
    except (OSError, ValueError) as error:
        raise click.BadParameter(f"{cell}: {error}", param_hint="--cell") from None
    folder = out or GENERATED
    for output in wanted:
        output.write(folder)
        click.echo(folder / output.name)


if __name__ == "__main__":
    main()
