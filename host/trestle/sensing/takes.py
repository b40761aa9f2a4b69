"""What a tuning is fitted to: recordings, a table's trials, or alarm reports with their answers."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory

import numpy as np

from trestle.sensing.archive import is_zip, naming, open_zip, read_member, zipped
from trestle.sensing.recording import Samples, read_recording
from trestle.sensing.report import MAX_UNPACKED_BYTES, RIG, SUMMARY, as_csv, open_report
from trestle.sensing.rig import Rig
from trestle.sensing.rig_file import dump_rig, parse_rig
from trestle.text import decode

FALLS, PLAY = "falls", "play"  # folders of trials
MAX_TAKE_CHARACTERS = 100_000_000  # over three hours of a five-cell plate
MAX_TRIALS_BYTES = 100_000_000  # unpacked
# Of a report, only the moments round the alarm: the players said nothing about the rest.
BEFORE_ALARM_S, AFTER_ALARM_S = 4.0, 1.5
BEFORE_TAP_S = 20.0  # players who enter a collapse do it late


@dataclass(frozen=True)
class Take:
    """A recording, and what happened in it."""

    name: str  # for messages: a trial's title, or a file
    samples: Samples
    falls: bool  # one fall, or none


def read_take(path: Path, falls: bool, name: str | None = None) -> Take:
    batches = list(read_recording(path, MAX_TAKE_CHARACTERS))
    if not batches:
        raise ValueError("it has no samples")
    columns = (np.concatenate(column) for column in zip(*batches, strict=True))
    return Take(name or str(path), Samples(*columns), falls)


def dump_trials(rig: Rig, takes: dict[str, Take]) -> bytes:
    files = {
        f"{FALLS if take.falls else PLAY}/{name}.csv": as_csv(take.samples)
        for name, take in takes.items()
    }
    return zipped({RIG: dump_rig(rig), **files})


def read_takes(path: Path) -> tuple[Rig, list[Take]]:
    """Trials or a report, packed or not. Raises ValueError with the place and the cause."""
    with _as_folder(path) as folder:
        if (folder / SUMMARY).is_file():
            return _from_report(folder, str(path))
        if not (folder / RIG).is_file():
            raise ValueError(f"it has no {RIG}, so it holds neither trials nor an alarm report")
        with naming(RIG), (folder / RIG).open("rb") as file:
            rig = parse_rig(decode(file.read(MAX_UNPACKED_BYTES[RIG])))
        takes = []
        for kind in (FALLS, PLAY):
            for trial in sorted((folder / kind).glob("[!.]*")):
                with naming(name := f"{kind}/{trial.name}"):
                    takes.append(read_take(trial, kind == FALLS, name))
        if not takes:
            raise ValueError(f"it has no recordings in {FALLS}/ or {PLAY}/")
        return rig, takes


def _from_report(folder: Path, name: str) -> tuple[Rig, list[Take]]:
    with open_report(folder) as report:
        alarm = report.alarm
        take = read_take(report.recording, alarm.outcome == "fell")
    if alarm.outcome in ("unanswered", "not-asked"):
        raise ValueError("the players never said whether anything fell, so it teaches nothing")
    before_s = BEFORE_TAP_S if alarm.kind == "reported" else BEFORE_ALARM_S
    after_s = take.samples.time_s - alarm.at_s
    near = (-before_s <= after_s) & (after_s <= AFTER_ALARM_S)
    time_s, cell, counts = take.samples
    return report.rig, [Take(name, Samples(time_s[near], cell[near], counts[near]), take.falls)]


@contextmanager
def _as_folder(path: Path) -> Iterator[Path]:
    if path.is_dir():
        yield path
        return
    path.stat()  # a mistyped name is the likelier fault
    if not is_zip(path):
        raise ValueError("this is no ZIP file or folder. Name a recording with --fall or --play")
    with TemporaryDirectory() as folder:
        with open_zip(path) as archive:
            members = [member for member in archive.infolist() if not member.is_dir()]
            if sum(member.file_size for member in members) > MAX_TRIALS_BYTES:
                raise ValueError(f"larger than the limit of {MAX_TRIALS_BYTES:,} bytes, unpacked")
            for member in members:
                # Packing a folder again puts its name in front.
                inside = PurePosixPath(member.filename.replace("\\", "/"))
                kind = inside.parent.name if inside.parent.name in (FALLS, PLAY) else ""
                if inside.name[:1].isalnum() and ":" not in inside.name:
                    Path(folder, kind).mkdir(exist_ok=True)
                    Path(folder, kind, inside.name).write_bytes(read_member(archive, member))
        yield Path(folder)
