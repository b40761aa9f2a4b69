"""The black box and the alarms' tuning, for the owner alone."""

from datetime import UTC, datetime

from flask import Blueprint, Response

from trestle.web.access import caller, require_owner
from trestle.web.devices.answers import as_download, as_json
from trestle.web.site import site

blueprint = Blueprint("alarms_api", __name__, url_prefix="/api/v1/tables/<table_id>")


@blueprint.before_request
def _owner_only() -> None:
    require_owner()


@blueprint.get("/alarms")
def alarms(table_id: str) -> Response:
    venue = site().venue
    return as_json(venue.black_box.alarms(caller(), venue.table(table_id).id))


@blueprint.get("/alarms/<int:alarm_id>/report")
def report(table_id: str, alarm_id: int) -> Response:
    venue = site().venue
    alarm, data = venue.black_box.report(caller(), venue.table(table_id).id, alarm_id)
    at = datetime.fromtimestamp(alarm.at_s, UTC)
    name = f"table-{table_id}-{alarm.kind}-{at:%Y%m%dT%H%M%SZ}.zip"
    return as_download(data, "application/zip", name)
