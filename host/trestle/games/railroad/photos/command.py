"""`trestle read`: photos of Railroad Ink boards, as the text that `trestle score` takes."""

import json
from pathlib import Path

import click

from trestle.refusals import Refusal
from trestle.sdk.inputs import BadInput, blaming

from ..rules import write_board
from ..rules.grid import SIZE


@click.command()
@click.argument("photos", nargs=-1, required=True, type=click.Path(readable=False))
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def read(photos: tuple[str, ...], as_json: bool) -> None:
    """Read Railroad Ink boards from photos.

    A photo is a JPEG, PNG, WebP or HEIC file that shows the whole grid, any way up. The board is
    printed as `trestle score` takes it, with a comment that names the cells in doubt.
    """
    refused = False
    for name in photos:
        try:
            click.echo(_read_file(name, as_json))
        except BadInput as error:  # one bad photo does not hide the others
            error.show()
            refused = True
    if refused:
        raise click.exceptions.Exit(BadInput.exit_code)


def _read_file(name: str, as_json: bool) -> str:
    # Here, so that `trestle --help` does not wait for OpenCV.
    from .files import MAX_BYTES, open_photo
    from .reader import read_photo

    with blaming(Path(name)), Path(name).open("rb") as file:
        data = file.read(MAX_BYTES + 1)
    try:
        reading = read_photo(open_photo(data))
    except Refusal as refusal:
        raise BadInput(f"{name}: {refusal.sentence}") from None
    lines = write_board(reading.board).splitlines()
    if as_json:
        marks = {cell: mark.name for cell, mark in reading.board.marks.items()}
        found = {"board": lines[:SIZE], "unsure": reading.unsure, "marks": marks}
        return json.dumps({"file": name, **found, "advice": reading.advice})
    unsure = f"Unsure: {' '.join(reading.unsure)}" if reading.unsure else ""
    title = " ".join(click.format_filename(name).splitlines())
    return "\n".join([f"# {title}", *lines, *(f"# {n}" for n in (unsure, reading.advice) if n)])
