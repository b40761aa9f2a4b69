"""Nodes, dice, rigs and calibration, for the owner alone."""

from math import isfinite
from typing import Annotated

from flask import Blueprint, Response, request
from msgspec import Meta, Struct

from trestle.devices.calibration.calibrations import MAX_RIG_BYTES, export_rig, import_rig
from trestle.devices.calibration.steps import CalibrationKind
from trestle.devices.health.survey import survey
from trestle.refusals import NotFound
from trestle.web.access import require_owner
from trestle.web.answers import DONE, as_download, as_json
from trestle.web.bodies import read, read_bytes
from trestle.web.errors import HttpRefusal
from trestle.web.site import site

THREE_EUROS_G = 22.5
_CALIBRATION = "/tables/<table_id>/calibration"

blueprint = Blueprint("devices_api", __name__, url_prefix="/api/v1")


class Adoption(Struct, forbid_unknown_fields=True):
    table: str


class Slot(Struct, forbid_unknown_fields=True):
    slot: int


class TableSlot(Slot):
    table: str


class Faces(Struct, forbid_unknown_fields=True):
    faces: list[int]


class Start(Struct, forbid_unknown_fields=True):
    kind: CalibrationKind
    mass_g: float = THREE_EUROS_G
    cells: dict[str, Annotated[int, Meta(ge=0)]] | None = None


class StepChoice(Struct, forbid_unknown_fields=True):
    step: str


class Repeat(Struct, forbid_unknown_fields=True):
    steps: list[str]


@blueprint.before_request
def _owner_only() -> None:
    require_owner()


@blueprint.get("/devices")
def devices() -> Response:
    return as_json(survey(site().venue.devices))


@blueprint.put("/nodes/<node_id>")
def adopt(node_id: str) -> tuple[str, int]:
    site().venue.devices.adopt(node_id, read(Adoption).table)
    return DONE


@blueprint.delete("/nodes/<node_id>")
def forget_node(node_id: str) -> tuple[str, int]:
    site().venue.devices.forget_node(node_id)
    return DONE


@blueprint.get("/nodes/<node_id>/samples")
def samples(node_id: str) -> Response:
    after_s = request.args.get("after_s", type=float) if "after_s" in request.args else 0.0
    if after_s is None or not isfinite(after_s):
        raise HttpRefusal(400, "malformed", "after_s must be a time in seconds.")
    venue = site().venue
    heard, next_s = venue.devices.samples(node_id, after_s)
    columns = dict(zip(("time_s", "channel", "counts"), (c.tolist() for c in heard), strict=True))
    return as_json({"now_s": venue.clock(), "after_s": next_s, **columns})


@blueprint.put("/tables/<table_id>/enrolment")
def await_roll(table_id: str) -> tuple[str, int]:
    site().venue.devices.enrol_next_roll(table_id, read(Slot).slot)
    return DONE


@blueprint.delete("/tables/<table_id>/enrolment")
def stop_awaiting_roll(table_id: str) -> tuple[str, int]:
    site().venue.devices.enrol_next_roll(table_id, None)
    return DONE


@blueprint.put("/dice/<die_id>")
def enrol(die_id: str) -> tuple[str, int]:
    place = read(TableSlot)
    site().venue.devices.enrol(die_id, place.table, place.slot)
    return DONE


@blueprint.patch("/dice/<die_id>")
def teach(die_id: str) -> tuple[str, int]:
    site().venue.devices.teach(die_id, read(Faces).faces)
    return DONE


@blueprint.delete("/dice/<die_id>")
def forget_die(die_id: str) -> tuple[str, int]:
    site().venue.devices.forget_die(die_id)
    return DONE


@blueprint.get("/tables/<table_id>/rig")
def rig(table_id: str) -> Response:
    toml = export_rig(site().venue.devices, table_id)
    return as_download(toml, "application/toml", f"table-{table_id}.rig.toml")


@blueprint.put("/tables/<table_id>/rig")
def replace_rig(table_id: str) -> tuple[str, int]:
    import_rig(site().venue.devices, table_id, read_bytes(MAX_RIG_BYTES))
    return DONE


@blueprint.patch("/tables/<table_id>/rig")
def amend_rig(table_id: str) -> tuple[str, int]:
    site().venue.devices.amend_rig(table_id, read(dict[str, object]))
    return DONE


@blueprint.delete("/tables/<table_id>/rig")
def remove_rig(table_id: str) -> tuple[str, int]:
    site().venue.devices.set_rig(table_id, None)
    return DONE


@blueprint.get(_CALIBRATION)
def calibration(table_id: str) -> Response:
    if progress := site().venue.calibrations.progress(table_id):
        return as_json(progress)
    raise NotFound("no-calibration", "No calibration has begun at this table.")


@blueprint.post(_CALIBRATION)
def begin(table_id: str) -> Response:
    start = read(Start)
    site().venue.calibrations.begin(table_id, start.kind, start.mass_g, start.cells)
    return calibration(table_id)


@blueprint.post(f"{_CALIBRATION}/read")
def take_reading(table_id: str) -> Response:
    site().venue.calibrations.read(table_id, read(StepChoice).step)
    return calibration(table_id)


@blueprint.post(f"{_CALIBRATION}/skip")
def skip(table_id: str) -> Response:
    site().venue.calibrations.skip(table_id, read(StepChoice).step)
    return calibration(table_id)


@blueprint.post(f"{_CALIBRATION}/repeat")
def repeat(table_id: str) -> Response:
    site().venue.calibrations.repeat(table_id, read(Repeat).steps)
    return calibration(table_id)


@blueprint.post(f"{_CALIBRATION}/save")
def save(table_id: str) -> tuple[str, int]:
    site().venue.calibrations.finish(table_id, read(dict[str, dict[str, float]]))
    return DONE


@blueprint.delete(_CALIBRATION)
def discard(table_id: str) -> tuple[str, int]:
    site().venue.calibrations.discard(table_id)
    return DONE
