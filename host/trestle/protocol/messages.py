"""What nodes and the host say to each other. The bounds hold because nodes are untrusted."""

from typing import Annotated, Literal

from msgspec import Meta, Struct

BootId = Annotated[str, Meta(pattern=r"\A[0-9a-f]{8}\Z")]
DieId = Annotated[str, Meta(pattern=r"\A(pixels-[0-9a-f]{8}|godice-[0-9a-f]{6})\Z")]
Count = Annotated[int, Meta(ge=0, lt=2**48)]
Seq = Annotated[int, Meta(ge=1, lt=2**48)]
DieFace = Annotated[int, Meta(ge=1, le=6)]
Small = Annotated[int, Meta(ge=0, le=255)]
Dbm = Annotated[int, Meta(ge=-200, le=200)]
ShortText = Annotated[str, Meta(max_length=40)]

RECORD_BYTES = 6  # one sample in a batch
TOKEN_PERIOD_MS = 2**30  # MicroPython's small integers end here


class HeardDie(Struct, frozen=True):
    die: DieId
    state: ShortText | None = None
    face: DieFace | None = None
    battery: Small | None = None
    rssi: Dbm | None = None
    age_ms: Count | None = None
    linked: bool | None = None


class NodeProblem(Struct, frozen=True):
    code: ShortText
    text: Annotated[str, Meta(max_length=300)]
    channel: Small | None = None
    die: ShortText | None = None


class Heartbeat(Struct, frozen=True):
    boot: BootId
    t_ms: Count
    board: ShortText = ""
    firmware: ShortText = ""
    channels: Small = 0
    max_links: Small = 0
    dice: Annotated[tuple[HeardDie, ...], Meta(max_length=64)] = ()
    token: Count | None = None
    token_t_ms: Count | None = None
    free_bytes: Count | None = None
    wifi_rssi: Dbm | None = None
    address: ShortText | None = None
    scan_percent: Small | None = None  # None from firmware 1.0, which always scans
    presses: Count = 0
    pressed_t_ms: Count | None = None
    counters: Annotated[dict[ShortText, Count], Meta(max_length=64)] = {}
    problems: Annotated[tuple[NodeProblem, ...], Meta(max_length=64)] = ()


class DieEvent(Struct, frozen=True):
    boot: BootId
    t_ms: Count
    seq: Seq
    oldest: Seq
    die: DieId
    state: Literal["moving", "rolled", "placed", "cocked", "lost"]
    face: DieFace | None = None

    def __post_init__(self) -> None:
        if self.state == "rolled" and self.face is None:
            raise ValueError("a rolled die needs a face")


class SampleBatch(Struct, frozen=True):
    boot: BootId
    t_ms: Count
    seq: Seq
    oldest: Seq
    data: bytes

    def __post_init__(self) -> None:
        if len(self.data) % RECORD_BYTES:
            raise ValueError(f"data is not a whole number of {RECORD_BYTES}-byte records")


class Ack(Struct, frozen=True):
    boot: str
    events: int
    samples: int


class Sync(Struct, frozen=True):
    token: int
    connect: tuple[str, ...]
    scan: bool = True
    alarm: bool = False
