"""The TV's stage: the round and its dice beside every player's board."""

from markupsafe import Markup

from trestle.sdk import DiceReport, GameView, Regions, remembered

from ..rules import GOALS, State, table_prompt
from . import render
from .sheets import part_glyph, sheet_figure
from .tray import tray


def tv(game: GameView) -> Regions:
    sheets = {f"sheet-{seat}": sheet_figure(game, seat) for seat in game.state.seats}
    if game.finished:
        return {"reveal": _reveal(game), **sheets}
    return {"dice": _dice(game), **sheets}


def _dice(game: GameView) -> Markup:
    state, report = game.state, game.report or DiceReport()
    shown = tray(state, report)
    return render("tv_dice.html", state=state, tray=shown, report=report, asked=_asked(game))


def _asked(game: GameView) -> Markup:
    """What the expansion and the goal cards ask of the players."""
    state: State = game.state

    def draw() -> Markup:
        acting = state.phase != "roll" or any(sheet.real for sheet in state.sheets)
        prompt = game.with_names(table_prompt(state)) if acting else ""
        return render("tv_asked.html", prompt=prompt, goals=_goals(game))

    return remembered((game.id, "asked"), (state, game.players), draw)


def _goals(game: GameView) -> list[dict[str, object]]:
    """Each card, with what it pays now and who has reached it."""
    return [
        {
            "label": GOALS[goals[0].card].label,
            "points": next((goal.points for goal in goals if not goal.reached), None),
            "reached": [p for p, goal in zip(game.players, goals, strict=True) if goal.reached],
        }
        for goals in zip(*(sheet.goals for sheet in game.state.sheets), strict=True)
    ]


def _reveal(game: GameView) -> Markup:
    return render(
        "tv_reveal.html",
        parts=game.state.sheets[0].score.parts,
        winners=[game.players[seat] for seat in game.winners],
        alone=len(game.players) == 1,
        part_glyph=part_glyph,
    )
