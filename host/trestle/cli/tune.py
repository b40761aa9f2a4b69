"""`trestle tune`: fit a rig's alarms to recordings of its own plate."""

import json
from pathlib import Path
from typing import get_args

import click
from msgspec.structs import replace

from trestle.sdk import to_json
from trestle.sdk.inputs import BadInput, blaming, read_text
from trestle.sensing.rig import Rig, Sensitivity
from trestle.sensing.rig_file import dump_rig, parse_rig
from trestle.sensing.takes import Take, read_take, read_takes
from trestle.sensing.tuning import propose

_PATH = click.Path(path_type=Path)


@click.command()
@click.argument("files", nargs=-1, type=_PATH)
@click.option("--fall", "falls", multiple=True, type=_PATH, help="A recording of one fall.")
@click.option("--play", "plays", multiple=True, type=_PATH, help="One in which nothing fell.")
@click.option("--rig", "rig_path", type=_PATH, help="The rig, unless FILES hold it.")
@click.option(
    "--sensitivity",
    type=click.Choice(get_args(Sensitivity)),
    help="Set this as well. With no recordings, set only this.",
)
@click.option("--out", type=_PATH, help="Write the tuned rig to this new file.")
@click.option("--json", "as_json", is_flag=True, help="One JSON object.")
def tune(
    files: tuple[Path, ...],
    falls: tuple[Path, ...],
    plays: tuple[Path, ...],
    rig_path: Path | None,
    sensitivity: Sensitivity | None,
    out: Path | None,
    as_json: bool,
) -> None:
    """Fit the alarms to your own plate.

    Each of FILES is the trials from a table's page "Tune the alarms", which guides you through
    them, or an alarm report that the players answered.
    """
    if not (files or falls or plays or sensitivity):
        raise BadInput(
            "Name trials, alarm reports, or recordings with --fall and --play. "
            'To be guided, open "Tune the alarms" on the table\'s page under Devices.'
        )
    rig, takes = _read(files, falls, plays, rig_path)
    tuning, sentences, tallies = rig.tuning, list[str](), {}
    if takes:
        try:
            proposal = propose(rig, takes)
        except ValueError as error:
            raise BadInput(str(error)) from error
        tuning, sentences = proposal.tuning, list(proposal.sentences)
        tallies = {"before": to_json(proposal.before), "after": to_json(proposal.after)}
    tuning = replace(tuning, sensitivity=sensitivity or tuning.sensitivity)
    if out:
        with blaming(out), out.open("x", encoding="utf-8") as file:
            file.write(dump_rig(replace(rig, tuning=tuning)))
    if as_json:
        click.echo(json.dumps({"tuning": to_json(tuning), **tallies, "sentences": sentences}))
        return
    settings = [f"{key} = {json.dumps(value)}" for key, value in to_json(tuning).items()]
    ending = f"Wrote {out}." if out else "Put that in the rig, or write a new one with --out."
    blocks = sentences, ["[tuning]", *settings], [ending]
    click.echo("\n\n".join("\n".join(lines) for lines in blocks if lines))


def _read(
    files: tuple[Path, ...], falls: tuple[Path, ...], plays: tuple[Path, ...], rig_path: Path | None
) -> tuple[Rig, list[Take]]:
    rig, takes = None, []
    if rig_path:
        with blaming(rig_path):
            rig = parse_rig(read_text(rig_path))
    for path in files:
        with blaming(path):
            own, found = read_takes(path)
            rig = rig or own
            if not rig_path and (own.surfaces, own.reference) != (rig.surfaces, rig.reference):
                raise ValueError(f"its rig is not that of {files[0]}. Choose one with --rig")
        takes += found
    if rig is None:
        raise BadInput("--rig: name the rig to tune.")
    for paths, fell in ((falls, True), (plays, False)):
        for path in paths:
            with blaming(path):
                takes.append(read_take(path, fell))
    return rig, takes
