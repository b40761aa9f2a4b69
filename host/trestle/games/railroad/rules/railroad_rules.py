"""Railroad Ink, as the rest of Trestle sees it."""

from dataclasses import replace
from typing import assert_never

from trestle.sdk import Cue, IllegalMove, Json, Move, News, Options, Rules

from . import cues, moves, seats, snapshots, strokes, turns, warnings
from .codes import RailroadCodes, coded_dice, read_code
from .describe import describe
from .options import OPTIONS, setup_from
from .pad import Pad
from .pieces import piece_of, spelled
from .prompts import named
from .state import State


class RailroadInk(Rules[State]):
    id = "railroad-ink"
    title = "Railroad Ink"
    min_players = 1
    max_players = 6
    colours = ("Blue", "Red", "Green", "Yellow", "Purple", "Orange")
    options = OPTIONS
    codes = RailroadCodes()

    def start(self, player_count: int, options: Options) -> State:
        if not self.min_players <= player_count <= self.max_players:
            limits = f"{self.min_players} to {self.max_players}"
            raise IllegalMove("player-count", f"{self.title} is for {limits} players.")
        state = turns.begin(setup_from(options), player_count)
        for seat in state.seats if options.get("real_boards") else ():
            state = seats.switch_board(state, seat, real=True)
        return state

    def apply(self, state: State, move: Move) -> State:
        parsed = moves.parse(move)
        _check_timely(state, parsed)
        match parsed:
            case moves.Roll():
                return _roll(state, parsed)
            case moves.CorrectDie() if state.setup.code:
                raise coded_dice()
            case moves.CorrectDie():
                return turns.correct(state, parsed.slot, parsed.face)
            case moves.Skip():
                return turns.settle(seats.skip(state, parsed.seat))
            case moves.Return():
                return turns.settle(seats.bring_back(state, parsed.seat))
            case _:
                return turns.settle(_by_seat(state, parsed))

    def owner(self, move: Move) -> int | None:
        try:
            parsed = moves.parse(move)
        except IllegalMove:
            return None  # `apply` says what is wrong with it
        return parsed.seat if isinstance(parsed, moves.BySeat) else None

    def scores(self, state: State) -> tuple[int, ...]:
        return tuple(sheet.score.total for sheet in state.sheets)

    def finished(self, state: State) -> bool:
        return state.phase == "over"

    def winners(self, state: State) -> tuple[int, ...]:
        if not self.finished(state):
            return ()
        ranks = [(sheet.score.total, -sheet.score.errors) for sheet in state.sheets]
        return tuple(seat for seat in state.seats if ranks[seat] == max(ranks))

    def status(self, state: State) -> str:
        if state.phase == "over":
            return "Game over"
        if state.phase == "tally":
            return "Adding up"
        if state.round == 0:
            return "Ready to roll" if state.wanted else "Setting up"
        return f"Round {state.round} of {state.rounds}"

    def whose_turn(self, state: State) -> int | None:
        """Everyone draws at once, so only someone who plays alone has turns."""
        return 0 if len(state.sheets) == 1 and not self.finished(state) else None

    def news(self, before: State, move: Move, after: State) -> News | None:
        if winners := self.winners(after):
            verb = "wins with" if len(winners) == 1 else "share the win on"
            points = after.sheets[winners[0]].score.total
            alone = winners[0] if len(winners) == 1 else None
            return News("game-over", f"{named(*winners)} {verb} {points}", alone)
        return _news(before, moves.parse(move), after)

    def cue(self, before: State, move: Move, after: State) -> Cue | None:
        return cues.move_cue(before, moves.parse(move), after)

    def move_text(self, before: State, move: Move, after: State) -> str | None:
        parsed = moves.parse(move)
        news = _news(before, parsed, after)
        return news.text if news else _in_words(parsed)

    def warning(self, before: State, move: Move, after: State) -> str | None:
        return warnings.warning(before, moves.parse(move), after)

    def describe(self, state: State) -> Json:
        return describe(state)


def _check_timely(state: State, move: moves.RailroadMove) -> None:
    if state.phase == "over":
        raise IllegalMove("game-over", f"The game ended with round {state.rounds}.")
    now = state.next_round if isinstance(move, moves.Roll) else state.round
    if move.round not in (None, now):
        raise IllegalMove("wrong-round", f"That was meant for round {move.round}, not {now}.")
    if isinstance(move, moves.AboutSeat) and move.seat not in state.seats:
        raise IllegalMove("no-such-seat", f"This game's seats are 0 to {len(state.sheets) - 1}.")
    if isinstance(move, moves.BySeat) and state.sheets[move.seat].skipped:
        raise IllegalMove("skipped", "You were skipped. Return to the game first.")


def _roll(state: State, move: moves.Roll) -> State:
    rolled = turns.roll(state, move.faces, move.seed)
    code = state.setup.code
    if code and move.faces != read_code(code).faces(rolled.round, rolled.correctable):
        raise coded_dice()
    if move.secret is None and not move.foreseen:
        return rolled
    return replace(rolled, secret=move.secret, foreseen=state.foreseen | move.foreseen)


def _by_seat(state: State, move: moves.SeatMove) -> State:
    match move:
        case moves.Draw():
            state = strokes.take_back(state, move.seat) if move.instead else state
            return strokes.draw(state, move.seat, move.use, move.cells, move.tile)
        case moves.TakeBack():
            return strokes.take_back(state, move.seat)
        case moves.Done():
            return seats.finish(state, move.seat)
        case moves.Resume():
            return seats.resume(state, move.seat)
        case moves.SwitchBoard():
            return seats.switch_board(state, move.seat, move.real)
        case moves.ClaimGoal():
            return seats.claim(state, move.seat, move.card, move.reached)
        case moves.HandInPad():
            return seats.hand_in_pad(state, move.seat, Pad(move.networks, move.counts))
        case moves.HandInCopy():
            return seats.hand_in_copy(state, move.seat, move.board, move.goals)
        case moves.Snapshot():
            return snapshots.snapshot(state, move.seat, move.after, move.board)
        case _:
            assert_never(move)


def _news(before: State, move: moves.RailroadMove, after: State) -> News | None:
    match move:
        case moves.Roll():
            faces = ", ".join(after.face(slot).label for slot in after.correctable)
            return News("roll", f"Round {after.round}: {faces}")
        case moves.CorrectDie():
            old, new = (state.face(move.slot).label for state in (before, after))
            return News("correction", f"Die corrected from {old} to {new}") if old != new else None
        case moves.Skip():
            return News("skip", f"{named(move.seat)} is skipped for now", move.seat)
        case moves.Return():
            return News("return", f"{named(move.seat)} is back", move.seat)
        case moves.SwitchBoard():
            board = "a real board" if move.real else "a phone"
            return News("board", f"{named(move.seat)} plays on {board}", move.seat)
        case moves.HandInPad() | moves.HandInCopy():
            points = after.sheets[move.seat].score.total
            return News("score", f"{named(move.seat)} scores {points}", move.seat)
        case moves.Snapshot():
            points = after.sheets[move.seat].score.total
            sentence = f"{named(move.seat)} has {points} after round {move.after}"
            return News("snapshot", sentence, move.seat)
        case _:
            return None


def _in_words(move: moves.RailroadMove) -> str | None:
    """A move that is too small for the news."""
    match move:
        case moves.Draw():
            what = piece_of(spelled(move.tile)).label.lower() if move.tile else "mark"
            verb = "changes the" if move.instead else "draws the"
            return f"{named(move.seat)} {verb} {what} in {', '.join(move.cells)}"
        case moves.TakeBack():
            return f"{named(move.seat)} rubs out the last thing drawn"
        case moves.Done():
            return f"{named(move.seat)} is done"
        case moves.Resume():
            return f"{named(move.seat)} goes back to drawing"
        case moves.ClaimGoal():
            return f"{named(move.seat)} {'claims' if move.reached else 'gives up'} a goal"
        case moves.Snapshot():
            return f"{named(move.seat)} shows a photo of their board"
        case moves.CorrectDie():
            return f"Die {move.slot + 1} is confirmed"
    return None


RULES = RailroadInk()
