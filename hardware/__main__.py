"""`python -m hardware` writes generated/ afresh."""

import shutil

import click

from hardware.catalogue import GENERATED, outputs


@click.command()
def main() -> None:
    """Regenerate the parts list, wiring, printed parts, drawings, stickers and figures."""
    if shutil.which("dot") is None:
        raise click.ClickException("The wiring diagrams need Graphviz. Install it and try again.")
    for output in outputs():
        output.write(GENERATED)
        click.echo(f"hardware/generated/{output.name}")


if __name__ == "__main__":
    main()
