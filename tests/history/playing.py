"""Quick games with chosen scores: on real boards, which need no drawing."""

from trestle.play.access import OWNER

RAILROAD = "railroad-ink"


def finish(table, *scores):
    """The people score so much, in the order of their seats. Computers are skipped."""
    players = table.view.game.players
    people = [each.seat for each in players if not each.computer]
    for player in players:
        move = {"type": "skip"} if player.computer else {"type": "board", "real": True}
        table.play(OWNER, move | {"seat": player.seat})
    while table.view.game.state.wanted:
        table.command(OWNER, {"type": "roll"})
    for seat, score in zip(people, scores, strict=True):
        table.play(OWNER, {"type": "pad", "seat": seat, "counts": {"highway": score}})
    assert table.view.game.finished
    return table.view.game


def played(evening, scores, **setting):
    """`scores` is by name, with None for a computer."""
    computers = {seat: "easy" for seat, score in enumerate(scores.values()) if score is None}
    evening.start(RAILROAD, list(scores), computers=computers, **setting)
    return finish(evening.table, *(score for score in scores.values() if score is not None))
