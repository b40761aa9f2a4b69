"""`trestle follow`: the roads of a recorded game of Tokyo Highway."""

import json
from pathlib import Path

import click

from trestle.sdk.inputs import blaming, read_text
from trestle.sensing.audit import Audit
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import parse_rig

from .rules import RULES, City, Road, explain
from .rules.phrases import count, in_colours, road_name
from .unattended import follow_game


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option(
    "--rig",
    "rig_path",
    required=True,
    type=click.Path(path_type=Path),
    help="The rig that made the recording, and its pieces, as TOML.",
)
@click.option(
    "--players",
    required=True,
    type=click.IntRange(RULES.min_players, RULES.max_players),
    help="How many played.",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def follow(file: Path, rig_path: Path, players: int, as_json: bool) -> None:
    """List the roads of a recorded basic game of Tokyo Highway, entrances first.

    FILE is CSV with the columns time_s, cell and counts, plain or gzipped.
    """
    with blaming(rig_path):
        rig = parse_rig(read_text(rig_path))
        _check_places(rig)
    audit = Audit(rig)
    with blaming(file):
        city = follow_game(players, rig, audit.observations(file))
    for road in city.roads:
        click.echo(json.dumps(_as_json(road)) if as_json else in_colours(_as_text(city, road)))
    if not as_json:
        click.echo(in_colours(RULES.status(city)) + "." if city.roads else "Nothing was built.")
        for note in audit.warnings() + audit.remarks():
            click.echo(note)
    else:
        for warning in audit.warnings():
            click.echo(f"{file}: {warning}", err=True)


def _check_places(rig: Rig) -> None:
    for index, surface in enumerate(rig.surfaces):
        if not surface.locates and not (len(surface.cells) == 1 and any(surface.cells[0].at_mm)):
            raise ValueError(
                f"surface[{index}]: it cannot tell where a piece stands. It needs three cells "
                "that are not in line, or one cell whose at_mm says where the pad is"
            )


def _as_json(road: Road) -> dict[str, object]:
    return {
        "player": road.player,
        "from_mm": road.from_mm,
        "to_mm": road.to_mm,
        "from_height": road.from_height,
        "to_height": road.to_height,
        "cars": len(road.cars),
    }


def _as_text(city: City, road: Road) -> str:
    ends = "({:.0f}, {:.0f}) to ({:.0f}, {:.0f}) mm".format(*road.from_mm, *road.to_mm)
    parts = [f"{road_name(road)}: {ends}", f"height {road.from_height} to {road.to_height}"]
    parts += ["junction"] * road.junction
    if road.cars:
        parts.append(f"{count(len(road.cars), 'car')} ({'; '.join(explain(city, road))})")
    return ", ".join(parts) + "".join(f". {fault.sentence[:-1]}" for fault in road.faults) + "."
