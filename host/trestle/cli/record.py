"""`trestle record`: a live rig's raw counts, to a file."""

import json
import signal
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from threading import Event

import click

from trestle.cli.host_option import host_api, host_option
from trestle.cli.options import data_option
from trestle.maker import recorder
from trestle.maker.feed import Feed
from trestle.maker.host_api import HostError
from trestle.sdk.inputs import BadInput, blaming
from trestle.sensing.rig_file import dump_rig


@click.command()
@click.argument("file", type=click.Path(path_type=Path))
@click.option("--table", "table_id", metavar="ID", help="Which table, if several have rigs.")
@click.option(
    "--seconds",
    type=click.FloatRange(0, min_open=True),
    help="Stop after this long.  [default: at Ctrl-C]",
)
@host_option
@data_option
@click.option("--json", "as_json", is_flag=True, help="End with one JSON object.")
def record(
    file: Path, table_id: str | None, seconds: float | None, url: str, data_dir: Path, as_json: bool
) -> None:
    """Save a live rig's raw counts, for `trestle detect` and `trestle follow`.

    FILE is CSV, gzipped if its name ends in .gz. The rig is saved beside it as NAME.rig.toml.
    Neither may exist yet.
    """
    if seconds is not None and not seconds > 0:
        raise BadInput("--seconds: that is not a number.")
    stem = Path(file.stem if file.suffix.lower() == ".gz" else file.name).stem
    rig_file = file.parent / f"{stem}.rig.toml"
    host = host_api(url, data_dir)
    try:
        seen = host.survey()
        subject = recorder.choose_subject(host, seen, table_id)
    except HostError as error:
        raise click.ClickException(str(error)) from error
    except ValueError as error:
        raise BadInput(str(error)) from error
    _create(file, rig_file)
    try:
        rig_file.write_text(dump_rig(subject.rig), "utf-8")
        with _until_interrupted() as stopping:
            if not as_json:
                click.echo(f"Recording table {subject.table_id}. Press Ctrl-C to stop.", err=True)
            feed = Feed(host, subject.sockets, seen.now_s)
            tally = recorder.record(host, feed, file, seconds, stopping)
    except OSError as error:
        raise click.ClickException(f"{file}: {error.strerror or error}") from error
    silent = [cell.cell for cell in subject.rig.cells if cell.cell not in tally.newest_s]
    if as_json:
        figures = {"seconds": round(tally.seconds, 2), "rows": tally.rows, "gaps": tally.gaps}
        files = {"file": str(file), "rig": str(rig_file)}
        click.echo(json.dumps({**files, **figures, "silent_cells": silent}))
    else:
        click.echo(f"Saved {tally.seconds:.1f} s in {tally.rows:,} rows to {file}.")
        click.echo(f"Its rig is {rig_file}.")
        if tally.gaps:
            click.echo(f"Gaps in the samples: {tally.gaps}.")
        for cell in silent:
            click.echo(f"Cell {cell} sent nothing. Run `trestle doctor`.")
    if tally.failure:
        raise click.ClickException(f"{tally.failure} What came before is saved.")


def _create(*paths: Path) -> None:
    """All of them or none, and never over another file."""
    for count, path in enumerate(paths):
        try:
            with blaming(path):
                path.touch(exist_ok=False)
        except BadInput:
            for made in paths[:count]:
                made.unlink()
            raise


@contextmanager
def _until_interrupted() -> Iterator[Callable[[], bool]]:
    """Ctrl-C only asks, so that it never lands in the middle of a row."""
    asked = Event()
    numbers = signal.SIGINT, signal.SIGTERM
    before = [signal.signal(number, lambda *_: asked.set()) for number in numbers]
    try:
        yield asked.is_set
    finally:
        for number, handler in zip(numbers, before, strict=True):
            signal.signal(number, handler)
