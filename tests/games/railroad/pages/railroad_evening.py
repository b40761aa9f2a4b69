"""Railroad Ink at the table of a game evening, with virtual dice."""

from random import Random

from tests.support.browser import PHONE, TV
from trestle.games.railroad.sim.player import RailroadPlayer
from trestle.play.access import OWNER


class RailroadEvening:
    def __init__(self, evening, names=("Ann", "Bo"), dice=5, real=(), **options):
        self.evening = evening
        self.dice = evening.add_dice(count=dice) if dice else []
        self.phones = evening.start("railroad-ink", list(names), **options)
        self.players = [RailroadPlayer(seat, seat, seat in real) for seat in range(len(names))]
        self.random = Random(1)

    @property
    def state(self):
        return self.evening.game.state

    @property
    def report(self):
        return self.evening.report

    @property
    def statuses(self):
        return [die["status"] for die in self.report["dice"]]

    def throw(self, faces):
        """Throw dice, given as {slot: face}, and wait until the host has heard them land."""
        for slot, face in faces.items():
            self.dice[slot].roll(face, seconds=0.6)
        self.evening.advance(1.3)

    def roll(self, *faces, arcade=None):
        """Make the roll that is awaited, and wait until it stands."""
        rolls, wanted = self.state.rolls, self.state.wanted
        thrown = {slot: self.random.randint(1, 6) for slot in wanted}
        thrown |= dict(zip(wanted, faces, strict=False)) | ({4: arcade} if arcade else {})
        if self.dice:
            self.throw(thrown)
        else:
            for slot, face in thrown.items():
                self.command(type="set", slot=slot, face=face)
        self.evening.advance_until(lambda: self.state.rolls > rolls)

    def draw(self, *seats):
        """Let virtual players do all that they can. With no seats, that is everyone."""
        players = [self.players[seat] for seat in seats] or self.players
        while any([self._step(player) for player in players]):  # noqa: C419 (each has a turn)
            pass

    def play_until(self, rolls):
        self.draw()
        while self.state.wanted and self.state.rolls < rolls:
            self.roll()
            self.draw()

    def play(self, **move):
        self.evening.table.play(OWNER, move)

    def command(self, **command):
        self.evening.table.command(self.phones[0], command)

    def phone(self, browse, seat, size=PHONE, **options):
        url = f"{self._url()}/tables/1/seats/{seat}"
        return browse(url, size, token=self.phones[seat].token, **options)

    def tv(self, browse, size=TV, **options):
        return browse(f"{self._url()}/tables/1/tv", size, **options)

    def _url(self):
        return self.evening.url or self.evening.serve()

    def _step(self, player):
        move = player.next_move(self.state)
        if move:
            self.evening.table.play(self.phones[player.seat], move)
        return bool(move)
