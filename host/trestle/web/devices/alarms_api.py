"""The live detector, the black box and guided tuning, for the owner alone."""

from datetime import UTC, datetime

from flask import Blueprint, Response
from msgspec import Struct

from trestle.web.access import require_owner
from trestle.web.answers import DONE, as_download, as_json
from trestle.web.bodies import read
from trestle.web.site import site

blueprint = Blueprint("alarms_api", __name__, url_prefix="/api/v1/tables/<table_id>")


class TrialChoice(Struct, forbid_unknown_fields=True):
    trial: str


@blueprint.before_request
def _owner_only() -> None:
    require_owner()


@blueprint.get("/detector")
def detector(table_id: str) -> Response:
    return as_json(site().venue.devices.hearing(table_id))


@blueprint.get("/alarms")
def alarms(table_id: str) -> Response:
    venue = site().venue
    return as_json(venue.devices.black_box.alarms(venue.table(table_id).id))


@blueprint.get("/alarms/<int:alarm_id>/report")
def report(table_id: str, alarm_id: int) -> Response:
    venue = site().venue
    alarm, data = venue.devices.black_box.report(venue.table(table_id).id, alarm_id)
    at = datetime.fromtimestamp(alarm.at_s, UTC)
    name = f"table-{table_id}-{alarm.kind}-{at:%Y%m%dT%H%M%SZ}.zip"
    return as_download(data, "application/zip", name)


@blueprint.get("/tuning")
def tuning(table_id: str) -> Response:
    return as_json(site().venue.tunings.progress(table_id))


@blueprint.post("/tuning/record")
def record(table_id: str) -> tuple[str, int]:
    site().venue.tunings.record(table_id, read(TrialChoice).trial)
    return DONE


@blueprint.post("/tuning/skip")
def skip(table_id: str) -> tuple[str, int]:
    site().venue.tunings.skip(table_id, read(TrialChoice).trial)
    return DONE


@blueprint.post("/tuning/repeat")
def repeat(table_id: str) -> tuple[str, int]:
    site().venue.tunings.repeat(table_id, read(TrialChoice).trial)
    return DONE


@blueprint.post("/tuning/save")
def save(table_id: str) -> tuple[str, int]:
    site().venue.tunings.save(table_id)
    return DONE


@blueprint.delete("/tuning")
def discard(table_id: str) -> tuple[str, int]:
    site().venue.tunings.discard(table_id)
    return DONE


@blueprint.get("/tuning/trials")
def trials(table_id: str) -> Response:
    data = site().venue.tunings.download(table_id)
    return as_download(data, "application/zip", f"table-{table_id}-trials.zip")
