"""`trestle score`: score Railroad Ink boards that were typed into files."""

import json
from pathlib import Path

import click

from trestle.sdk.inputs import BadInput, blaming, read_text

from .pages.art.picture import board_picture
from .rules import Goal, Score, ScorePart, Written, read_board, score_board
from .rules.describe import score_figures
from .rules.grid import SIDE_NAMES
from .rules.scoring import LOOP_RULES


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(readable=False))
@click.option(
    "--loops",
    type=click.Choice(LOOP_RULES, case_sensitive=False),
    default="path",
    show_default=True,
    help="In a longest line, no cell counts twice (path) or no side is crossed twice (trail).",
)
@click.option(
    "--svg",
    "picture",
    type=click.Path(path_type=Path, readable=False),
    metavar="OUT",
    help="Draw the board and its score in this file.",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def score(files: tuple[str, ...], loops: str, picture: Path | None, as_json: bool) -> None:
    """Score Railroad Ink boards.

    A board is seven rows of seven cells. A cell gives its north, east, south and west sides as
    H, R or a dot; an overpass is hrhr. Lines such as "ghost: A2 D7" add Arcade marks.
    """
    if picture and len(files) > 1:
        raise BadInput(f"{picture}: --svg draws one board, and {len(files)} were given")
    refused = False
    for name in files:
        try:
            _score_file(name, loops, picture, as_json)
        except BadInput as error:  # one bad board does not hide the others
            error.show()
            refused = True
    if refused:
        raise click.exceptions.Exit(BadInput.exit_code)


def _score_file(name: str, loops: str, picture: Path | None, as_json: bool) -> None:
    with blaming(Path(name)):
        written = read_board(read_text(Path(name)))
    goals = [Goal("", written.goal_points, reached=True)] if written.goal_points else []
    result = score_board(written.board, written.expansion, loops, written.challenge, goals)
    if picture:
        _draw(written, result, Path(name), picture)
    if as_json:
        click.echo(json.dumps({"file": name, **score_figures(result, written.challenge)}))
    else:
        click.echo(_explained(click.format_filename(name), result))


def _draw(written: Written, result: Score, source: Path, picture: Path) -> None:
    title = click.format_filename(source.stem)
    with blaming(picture):
        if picture.exists() and picture.samefile(source):
            raise ValueError("this is the board itself; name another file for the picture")
        svg = board_picture(written.board, result, written.challenge, title)
        picture.write_text(svg, encoding="utf-8")


def _explained(name: str, result: Score) -> str:
    rows = [(part.label, part.points, _places(part)) for part in result.parts]
    rows.append(("Total", result.total, ""))
    lines = (f"  {label:<18}{points:>4}  {places}".rstrip() for label, points, places in rows)
    return "\n".join([name, *lines])


def _places(part: ScorePart) -> str:
    if part.key == "errors":
        return ", ".join(f"{at} {SIDE_NAMES[side]}" for i in part.items for at, side in i.edges)
    return ", ".join(filter(None, (" ".join(item.exits or item.cells) for item in part.items)))
