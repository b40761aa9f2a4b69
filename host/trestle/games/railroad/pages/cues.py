"""What the caller says of the table as it stands: what to do next, and who is awaited."""

from collections.abc import Iterator

from trestle.sdk import Cue, DiceReport, GameView, remembered
from trestle.sdk.cues import standings

from ..rules import GOALS, State
from ..rules.prompts import named, table_task


def standing_cues(game: GameView[State, DiceReport]) -> tuple[Cue, ...]:
    """Kept, since each die that lands asks again."""
    people = tuple(player.seat for player in game.players if not player.computer)
    shown = game.state, people, bool(game.report and game.report.by_itself)
    return remembered((game.id, "cues"), shown, lambda: tuple(_cues(*shown)))


def _cues(state: State, people: tuple[int, ...], rolls_itself: bool) -> Iterator[Cue]:
    real = any(sheet.real and not sheet.skipped for sheet in state.sheets)
    if (state.phase != "roll" or real) and (task := table_task(state)):
        yield Cue(task, "")
    on_phones = [seat for seat in people if state.sheets[seat].on_phone]
    if state.phase == "tally":
        yield Cue("After drawing, score your board on your phone.", "")
    elif state.phase == "roll" and not (real and state.rolls):
        # Nobody says when a real board is finished, so nobody there is told to roll.
        yield from _goals(state)
        yield from _standings(state)
        if not rolls_itself:
            yield _roll(state)
    elif len(state.drawing) == 1 < len(on_phones):
        yield Cue(f"Waiting for {named(*state.drawing)}.", "", patient=True)


def _goals(state: State) -> Iterator[Cue]:
    """Those of this round, once the drawing is over: until then a route may be rubbed out."""
    for place, card in enumerate(state.sheets[0].cards):
        seats = [
            seat
            for seat, sheet in enumerate(state.sheets)
            if sheet.goals[place].reached and not sheet.cards[place].reached
        ]
        if seats:
            reach = "reach" if seats[1:] else "reaches"
            yield Cue(f"{named(*seats)} {reach} a goal: {GOALS[card.card].label}.", sound="score")


def _standings(state: State) -> Iterator[Cue]:
    scores = [sheet.score.total for sheet in state.sheets]
    if state.next_round != state.round and max(scores) > 0:
        yield Cue(standings(scores), "")


def _roll(state: State) -> Cue:
    if state.next_round == state.round:
        return Cue(f"Roll the {state.dice[-1].label}.", sound="turn")
    which = "the last round" if state.next_round == state.rounds else f"round {state.next_round}"
    return Cue(f"Roll for {which}.", sound="turn")
