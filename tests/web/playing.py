"""Legal games played straight at a table, so that the pages have something to show."""

from functools import cache
from itertools import islice
from random import Random

from tests.games.highway.rules.games import random_game
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll
from trestle.play.access import OWNER

RAILROAD, HIGHWAY = GAMES = ("railroad-ink", "tokyo-highway")
ROLL = {"type": "roll", "faces": [3, 1, 6, 2]}
HOSTILE_NAMES = ["<script>alert(1)</script>", '"></svg><img src=x>', "=1+1", "' id=x {0} {{7*7}}"]
LONG_NAMES = [
    "Wolfgang Amadeus Wummelwuschel",
    "山田太郎と鈴木花子とその愉快な仲間たち",
    "عبد الرحمن بن محمد بن خلدون",
    "WWWWWWWWWWWWWWWWWWWWWWWWWWWWWW",
    "Ζωή Παπαδοπούλου-Καραγιάννη",
    "Jo",
]


def play_on(table, moves=None, seed=1):
    """Play that many more moves, or to the end."""
    script = {RAILROAD: _railroad, HIGHWAY: _highway}[table.view.game.rules.id]
    for move in islice(script(table, seed), moves):
        table.play(OWNER, move)


def _railroad(table, seed):
    players = [RailroadPlayer(each.seat, seed + each.seat) for each in table.view.game.players]
    while not (game := table.view.game).finished:
        first = game.moves % len(players)
        moves = (player.next_move(game.state) for player in players[first:] + players[:first])
        yield next(filter(None, moves), None) or random_roll(game.state, Random(seed + game.moves))


def _highway(table, seed):
    game = table.view.game
    return _highway_moves(seed, len(game.players), game.options["variant"])[game.moves :]


@cache
def _highway_moves(seed, players, variant):
    return random_game(seed, players, variant=variant).moves
