"""`trestle detect`: what happened on a rig, from its recordings or an alarm report."""

import json
from pathlib import Path

import click

from trestle.sdk import Observation
from trestle.sdk.inputs import blaming, read_text
from trestle.sensing.audit import Audit
from trestle.sensing.report import is_report, open_report
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import parse_rig

JSON_KEYS = ("kind", "at_s", "decided_s", "surface", "mass_g", "at_mm", "moment_g_mm", "after")


@click.command()
@click.argument("files", nargs=-1, required=True, type=click.Path(path_type=Path))
@click.option(
    "--rig",
    "rig_path",
    type=click.Path(path_type=Path),
    help="The rig that made the recordings, as TOML. For a report, one to try instead of its own.",
)
@click.option("--json", "as_json", is_flag=True, help="One JSON object a line.")
def detect(files: tuple[Path, ...], rig_path: Path | None, as_json: bool) -> None:
    """List the pieces, bumps and falls in load-cell recordings.

    Each of FILES is CSV with the columns time_s, cell and counts, plain or gzipped, or an alarm
    report that was saved from a table's black box.
    """
    rig = None
    if rig_path:
        with blaming(rig_path):
            rig = parse_rig(read_text(rig_path))
    for path in files:
        with blaming(path):
            if is_report(path):
                with open_report(path) as report:
                    alarms = _list(path, report.recording, rig or report.rig, as_json)
                if not as_json:
                    click.echo(f"{path}  {report.alarm.compared_with(alarms)}")
                elif not report.alarm.is_among(alarms):
                    click.echo(f"{path}: {report.alarm.compared_with(alarms)}", err=True)
            elif rig:
                _list(path, path, rig, as_json)
            else:
                path.stat()  # a mistyped name is the likelier fault
                raise ValueError("this is not an alarm report, so name its rig with --rig")


def _list(path: Path, recording: Path, rig: Rig, as_json: bool) -> list[Observation]:
    """Print what happened under the name `path`, and return the alarms."""
    audit = Audit(rig)
    count, alarms = 0, []
    for seen in audit.observations(recording):
        count += 1
        if seen.kind in ("fall", "check"):
            alarms.append(seen)
        click.echo(_as_json(path, seen) if as_json else _as_text(path, seen))
    warnings = audit.warnings()
    if as_json:
        for warning in warnings:
            click.echo(f"{path}: {warning}", err=True)
        return alarms
    if not count:
        click.echo(f"{path}  {'Nothing was detected.' if warnings else 'Nothing happened.'}")
    for note in warnings + audit.remarks():
        click.echo(f"{path}  {note}")
    return alarms


def _as_json(path: Path, seen: Observation) -> str:
    known = {key: value for key in JSON_KEYS if (value := getattr(seen, key)) is not None}
    return json.dumps({"file": str(path), **known})


def _as_text(path: Path, seen: Observation) -> str:
    parts = [str(path), f"{seen.at_s:8.2f} s", f"{seen.kind:<7}", seen.surface]
    if seen.mass_g is not None:
        parts.append(f"{seen.mass_g:6.2f} g")
    if seen.at_mm is not None:
        parts.append("at {:.0f}, {:.0f} mm".format(*seen.at_mm))
    if seen.after is not None:
        parts.append(f"after the {seen.after}")
    return "  ".join(parts)
