"""Alarm reports: one ZIP file with an alarm, the rig as it was, and the samples round it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from math import floor
from pathlib import Path, PurePosixPath
from tempfile import TemporaryDirectory
from typing import Annotated, Literal

import msgspec
from msgspec import Meta

from trestle.sensing.archive import is_zip, naming, open_zip, read_member, zipped
from trestle.sensing.observation import Observation
from trestle.sensing.recording import Samples
from trestle.sensing.recording_text import COLUMNS, MAX_TIME_S
from trestle.sensing.rig import Name, Rig
from trestle.sensing.rig_file import MAX_RIG_CHARACTERS, parse_rig
from trestle.text import decode

FORMAT, VERSION = "trestle-report", 1
SUMMARY, RIG, RECORDING = "report.json", "rig.toml", "recording.csv"
MAX_REPORT_BYTES = 10_000_000
MAX_UNPACKED_BYTES = {SUMMARY: 10_000, RIG: 2 * MAX_RIG_CHARACTERS, RECORDING: 20_000_000}
SAME_ALARM_S = 1.5
REPORTED_WITHIN_S = 30.0  # of a fall, for a collapse entered by hand to be the same event

# "reported" is a collapse that the players entered themselves, and "not-asked" an alarm that
# came with no game, or while play was stopped.
AlarmKind = Literal["fall", "check", "reported"]
Outcome = Literal["unanswered", "fell", "nothing-fell", "played-on", "not-asked"]
Time = Annotated[float, Meta(gt=-MAX_TIME_S, lt=MAX_TIME_S)]

_OUTCOMES: dict[Outcome, str] = {
    "unanswered": "The players did not answer.",
    "fell": "The players said that something fell.",
    "nothing-fell": "The players said that nothing fell.",
    "played-on": "The players played on.",
    "not-asked": "No player was asked.",
}


@dataclass(frozen=True)
class KeptAlarm:
    kind: AlarmKind
    at_s: Time
    surface: Name | None
    outcome: Outcome

    def is_among(self, alarms: Sequence[Observation]) -> bool:
        """Whether a replay that raised `alarms` did as the host did."""
        nearest = self._nearest(alarms)
        return (nearest.kind if nearest else "reported") == self.kind

    def compared_with(self, alarms: Sequence[Observation]) -> str:
        """What happened at the table, and what a replay that raised `alarms` makes of it."""
        who = "Players entered a collapse"
        if self.kind != "reported":
            who = f"The host raised a {self.kind}"
        if (nearest := self._nearest(alarms)) is None:
            replay = "no alarm for it"
        elif nearest.kind == self.kind:
            replay = "the same alarm"
        else:
            replay = f"a {nearest.kind} at {nearest.at_s:.2f} s"
        return f"{who} at {self.at_s:.2f} s. {_OUTCOMES[self.outcome]} This replay raises {replay}."

    def _nearest(self, alarms: Sequence[Observation]) -> Observation | None:
        """A fall comes before a check, which may have been its first sign."""
        before_s = REPORTED_WITHIN_S if self.kind == "reported" else SAME_ALARM_S
        near = [each for each in alarms if -before_s < each.at_s - self.at_s < SAME_ALARM_S]
        return min(
            near, key=lambda each: (each.kind != "fall", abs(each.at_s - self.at_s)), default=None
        )


@dataclass(frozen=True)
class AlarmReport:
    alarm: KeptAlarm  # on the recording's clock
    rig: Rig
    recording: Path


@dataclass(frozen=True)
class _Heading:
    format: str
    version: Annotated[int, Meta(ge=1)]


def dump_report(alarm: KeptAlarm, rig_toml: str, samples: Samples) -> bytes:
    """`alarm` and `samples` are on the host's clock. The report counts from `started_s`."""
    started_s = start_of(samples)
    summary = {"format": FORMAT, "version": VERSION, "started_s": started_s}
    summary |= msgspec.to_builtins(alarm) | {"at_s": round(alarm.at_s - started_s, 3)}
    return zipped(
        {
            SUMMARY: msgspec.json.format(msgspec.json.encode(summary)).decode() + "\n",
            RIG: rig_toml,
            RECORDING: as_csv(samples),
        }
    )


def start_of(samples: Samples) -> int:
    """A whole second, so that a replay's frames fall where the live ones fell."""
    return floor(float(samples.time_s.min()))


def as_csv(samples: Samples) -> str:
    """A recording with times to the microsecond, since rounding can tip a close call."""
    columns = samples.time_s - start_of(samples), samples.cell, samples.counts
    rows = zip(*(column.tolist() for column in columns), strict=True)
    lines = (f"{at_s:.6f},{cell},{counts}\n" for at_s, cell, counts in rows)
    return ",".join(COLUMNS) + "\n" + "".join(lines)


def is_report(path: Path) -> bool:
    """Whether it sets out to be one. Some browsers unpack a download into a folder."""
    return is_zip(path) or (path / SUMMARY).is_file()


@contextmanager
def open_report(path: Path) -> Iterator[AlarmReport]:
    """Raises ValueError with the place and the cause. The recording lasts until the exit."""
    parts = _read_folder(path) if path.is_dir() else _unpack(path)
    with naming(SUMMARY):
        alarm = _read_summary(decode(parts[SUMMARY]))
    if missing := [name for name in MAX_UNPACKED_BYTES if name not in parts]:
        raise ValueError(f"{missing[0]} is missing from this report")
    with naming(RIG):
        rig = parse_rig(decode(parts[RIG]))
    with TemporaryDirectory() as folder, naming(RECORDING):
        recording = Path(folder, RECORDING)
        recording.write_bytes(parts[RECORDING])
        yield AlarmReport(alarm, rig, recording)


def _read_summary(text: str) -> KeptAlarm:
    heading = msgspec.json.decode(text, type=_Heading)
    if heading.format != FORMAT:
        raise ValueError(f"format: expected {FORMAT!r}")
    if heading.version > VERSION:
        raise ValueError(
            f"this report is version {heading.version}, and this Trestle reads up to version "
            f"{VERSION}. Upgrade Trestle."
        )
    return msgspec.json.decode(text, type=KeptAlarm)


def _read_folder(folder: Path) -> dict[str, bytes]:
    files = [folder / name for name in MAX_UNPACKED_BYTES if (folder / name).is_file()]
    for file in files:
        _check_size(file.name, file.stat().st_size)
    return {file.name: file.read_bytes() for file in files}


def _unpack(path: Path) -> dict[str, bytes]:
    if path.stat().st_size > MAX_REPORT_BYTES:
        raise ValueError(f"larger than a report's limit of {MAX_REPORT_BYTES:,} bytes")
    with open_zip(path) as archive:
        # Packing a folder again puts its name in front.
        named = {PurePosixPath(each.filename).name: each for each in archive.infolist()}
        if SUMMARY not in named:
            raise ValueError(f"a ZIP file with no {SUMMARY}, so not a report. Unpack it first.")
        members = {name: named[name] for name in MAX_UNPACKED_BYTES if name in named}
        for name, member in members.items():
            _check_size(name, member.file_size)
        return {name: read_member(archive, member) for name, member in members.items()}


def _check_size(name: str, size_bytes: int) -> None:
    if size_bytes > MAX_UNPACKED_BYTES[name]:
        raise ValueError(f"{name}: larger than the limit of {MAX_UNPACKED_BYTES[name]:,} bytes")
