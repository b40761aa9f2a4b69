"""Finding a table for somebody who plays alone."""

from trestle.play.access import Caller
from trestle.play.table import Table
from trestle.play.venue import Venue
from trestle.refusals import Refusal
from trestle.sdk import Rules
from trestle.sdk.codes import CODE_OPTION


def start_solo(
    venue: Venue, caller: Caller, rules: Rules, code: str, name: str, tap: str | None
) -> Table:
    """With the options that the form suggests. Whoever has begun that code already goes on."""
    if begun := unfinished(venue, caller, code):
        if not _is_playing(begun):
            begun.resume(caller, tap)
        return begun
    options = {option.key: True for option in rules.options if option.suggested}

    def cost(table: Table) -> tuple[bool, ...]:
        """The table that others would miss least is the cheapest."""
        view, own = table.view, bool(table.seats_of(caller))
        waiting = _is_playing(table) or any(n.code == "game-unreadable" for n in view.notices)
        return waiting, not own, bool(view.dice) or view.has_rig, view.game is not None

    for table in sorted(venue.tables(), key=cost):
        try:
            table.start(caller, rules.id, [name], {**options, CODE_OPTION: code}, tap, [0])
        except Refusal as refusal:
            if refusal.code != "game-running":
                raise
        else:
            return table
    raise Refusal("no-free-table", "Every table has a game on it. Try again when one is free.")


def unfinished(venue: Venue, caller: Caller, code: str) -> Table | None:
    """Where the caller is playing that code, or has a stopped game of it to bring back."""
    for table in venue.tables():
        if (game := table.view.game) and not game.finished:
            if game.code == code and table.seats_of(caller):
                return table
        elif (stopped := table.game_to_resume(caller)) and stopped.code == code:
            return table
    return None


def _is_playing(table: Table) -> bool:
    return (game := table.view.game) is not None and not game.finished
