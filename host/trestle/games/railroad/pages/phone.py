"""What one seat plays on."""

from collections.abc import Callable
from functools import cache

from markupsafe import Markup

from trestle.sdk import HINTS_OPTION, DiceReport, GameView, Regions, remembered

from ..rules import BUILDINGS, CELLS, EXITS, GOALS, NETWORK_POINTS, State, seat_view
from ..rules.dice import ARCADE_SLOT
from ..rules.snapshots import seen_round
from . import render, snapshots, tools
from .advice import shown_hint
from .art.lights import signed
from .sheets import board_svg, fresh_cells, part_glyph, sheet_figure, unseen
from .speech import cell_in_words
from .tray import ShownDie, landing_dice, standing_dice, tray


def phone(game: GameView, seat: int) -> Regions:
    return _Phone(game, seat).regions()


class _Phone:
    """Each method is a region. Only `dice` is drawn again when a die lands."""

    def __init__(self, game: GameView, seat: int) -> None:
        self.game, self.seat, self.report = game, seat, game.report or DiceReport()
        self.state: State = game.state
        self.sheet = self.state.sheets[seat]
        self.view = cache(lambda: seat_view(game.state, seat))  # no `self`, so no cycle to collect
        self.shown_hint = cache(lambda: shown_hint(game, seat))

    def regions(self) -> Regions:
        state, game = self.state, self.game
        # Other players' strokes change neither this seat's boards nor what it may do.
        boards = [state.sheets[on] for on in (self.seat, *state.boards_of(self.seat))]
        names = [player.name for player in game.players]
        hint = (game.hints.get(self.seat), game.players[self.seat].hints)
        mine = (boards, state.step, state.faces, game.finished, names, hint)
        seats = [(sheet.real, sheet.skipped) for sheet in state.sheets]
        table = (mine, seats, state.waiting_for, game.winners)
        regions: dict[str, tuple[object, Callable[[], Markup]]] = {
            "prompt": (table, self.prompt),
            "show": (mine, lambda: snapshots.invitation(game, self.seat)),
            "board": (mine, self.board),
            "dice": ((mine, seats, state.wanted, self.report), self.dice),
            "tools": ((mine, state.wanted), self.tools),
            "hint": (mine, lambda: self._render("hint", shown=self.shown_hint())),
            "entry": ((mine, state.wanted, self._may_type_dice()), self.entry),
            "pad": (mine, self.pad),
            "score": (mine, self.score),
            "more": ((table, state.sheets if game.finished else ()), self.more),
            "fix": ((state.rolls, self._fixable()), self.fix),
            "snapshot": (
                (self.sheet.real, game.finished),
                lambda: snapshots.editor(game, self.seat),
            ),
        }
        return {
            name: remembered((game.id, name, self.seat), (game.options, shown), draw)
            for name, (shown, draw) in regions.items()
        }

    def prompt(self) -> Markup:
        text = "" if self.game.finished else self.game.with_names(self.view().prompt)
        hint = tools.hint(self.state, self.view()) if self._drawing() else ""
        shown = self.shown_hint()
        return self._render("prompt", text=text, hint=shown.sentence if shown else hint)

    def board(self) -> Markup:
        state, sheet, challenge = self.state, self.sheet, self.state.setup.challenge
        drawing, hint = self._drawing(), self.shown_hint()
        if unseen(sheet) and not drawing and (self.game.finished or not sheet.board.marks):
            return Markup()
        seats = dict.fromkeys(action.on for action in self.view().actions) if drawing else {}
        boards = [
            {
                "player": self.game.players[on],
                "svg": board_svg(
                    other.board,
                    challenge,
                    () if self.game.finished else fresh_cells(other),
                    other.score if on == self.seat else None,
                    hint.art(on) if hint else "",
                ),
                "pictured": {
                    *other.board.marks,
                    *(BUILDINGS if challenge else ()),
                    *(hint.cells(on) if hint else ()),
                },
                "cells": {cell: cell_in_words(other.board, cell, challenge) for cell in CELLS},
            }
            for on in seats or [self.seat]
            for other in [state.sheets[on]]
        ]
        reference = (unseen(sheet) or (sheet.seen and not sheet.handed_in)) and not drawing
        seen = seen_round(state, self.seat)
        return self._render("board", boards=boards, exits=EXITS, reference=reference, seen=seen)

    def dice(self) -> Markup:
        if self.game.finished:
            return Markup()
        landing = landing_dice(self.state, self.report)
        trouble = [die for die in landing if die.slot in self.report.trouble]
        return self._render(
            "dice",
            tray=tray(self.state, self.report),
            show_dice=self.seat not in self.state.drawing,  # or else they are among the tools
            report=self.report,
            trouble=trouble,
        )

    def tools(self) -> Markup:
        if self.game.finished:
            return Markup()
        view, drawing = self.view(), self._drawing()
        return self._render(
            "tools",
            view=view,
            players=self.game.players,
            tools=tools.tools(self.state, view) if drawing else [],
            event=self._arcade_event() if drawing else None,
            suggested=tools.suggested_use(view),
            may_ask=self.game.options.get(HINTS_OPTION.key) and not self.sheet.real,
            last=tools.last_stroke(view) if drawing else None,
        )

    def entry(self) -> Markup:
        """Apart from `dice`, since its many faces stay the same while dice land."""
        wanted = self.state.wanted if self._may_type_dice() else ()
        dice = [ShownDie(slot, self.state.dice[slot], None, "") for slot in wanted]
        return self._render("entry", dice=dice)

    def pad(self) -> Markup:
        pad, fields = self.sheet.pad, self.view().pad
        if self.game.finished or not fields:
            return Markup()
        scoring = [exits for exits in pad.networks if exits > 1] if pad else []
        networks = scoring + [0] * (len(EXITS) // 2 - len(scoring))
        return self._render(
            "pad", game_id=self.game.id, fields=fields, networks=networks, points=NETWORK_POINTS
        )

    def score(self) -> Markup:
        counted = not self.sheet.real or self.sheet.handed_in or bool(self.sheet.board.tiles)
        parts = self.sheet.score.parts if counted and self.state.rolls else ()
        return self._render("score", parts=parts, goal_cards=GOALS, finished=self.game.finished)

    def more(self) -> Markup:
        game = self.game
        others = [seat for seat in self.state.seats if seat != self.seat]
        return self._render(
            "more",
            game=game,
            view=self.view(),
            others=others,
            boards=[sheet_figure(game, seat) for seat in others] if game.finished else [],
        )

    def fix(self) -> Markup:
        return self._render("fix", dice=self._fixable())

    def _arcade_event(self) -> ShownDie | None:
        """The Arcade die, when it gives nothing to draw and so is not among the tools."""
        if any(action.kind == "arcade" for action in self.view().actions):
            return None
        return next((die for die in self._fixable() if die.slot == ARCADE_SLOT), None)

    def _fixable(self) -> list[ShownDie]:
        dice = standing_dice(self.state, self.report)
        return [die for die in dice if die.slot in self.state.correctable]

    def _may_type_dice(self) -> bool:
        fixed = self.report.by_itself or self.state.setup.code
        return self.report.awaiting and not (fixed or self.game.finished)

    def _drawing(self) -> bool:
        return not self.game.finished and self.view().status in ("drawing", "scoring")

    def _render(self, region: str, **context: object) -> Markup:
        return render(
            f"phone_{region}.html",
            state=self.state,
            sheet=self.sheet,
            seat=self.seat,
            part_glyph=part_glyph,
            signed=signed,
            **context,
        )
