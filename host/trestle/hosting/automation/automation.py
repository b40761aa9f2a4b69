"""Puts the announcer and Home Assistant's discovery on a broker."""

import time
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager

from trestle.hosting.automation.announcer import Announcer
from trestle.hosting.automation.discovery import STATUS_TOPIC
from trestle.hosting.automation.home_assistant import HomeAssistant
from trestle.links.mqtt import BrokerAddress
from trestle.links.publisher import Publisher
from trestle.play.venue import Venue


@contextmanager
def automating(
    venue: Venue, broker: BrokerAddress, url: str, home_assistant: bool
) -> Iterator[tuple[Callable[[], None], ...]]:
    """Gives what to call on each tick."""
    clock = time.monotonic  # listeners live in real time, however fast a demo runs
    with closing(Publisher(broker, [STATUS_TOPIC] if home_assistant else [])) as publisher:
        announcer = Announcer(venue, publisher, clock)
        if home_assistant:
            yield announcer.tick, HomeAssistant(venue, announcer.states, publisher, clock, url).tick
        else:
            yield (announcer.tick,)
