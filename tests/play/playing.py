"""Short ways to say what the people at a table do."""

from trestle.games.railroad.sim.player import RailroadPlayer

ROLL = {"type": "roll", "faces": [1, 2, 3, 1]}


def next_move(evening, seat):
    return RailroadPlayer(seat).next_move(evening.game.state)


def draw_round(evening, phones):
    for seat, phone in enumerate(phones):
        player = RailroadPlayer(seat)
        while move := player.next_move(evening.game.state):
            evening.table.play(phone, move)


def play_to_the_end(evening, phones):
    while not evening.game.finished:
        evening.table.play(phones[0], ROLL)
        draw_round(evening, phones)
        evening.advance(1)


def throw(evening, dice, faces):
    for die, face in zip(dice, faces, strict=False):
        die.roll(face)


def logged(evening, kind):
    entries = evening.store.games.entries(evening.game.id)
    return [entry.body for entry in entries if entry.kind == kind]


def rolls(evening):
    moves = [body["move"] for body in logged(evening, "move")]
    return [move["faces"] for move in moves if move["type"] == "roll"]
