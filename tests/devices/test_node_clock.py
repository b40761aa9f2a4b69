from itertools import pairwise
from random import Random

import pytest

from trestle.devices.node_clock import NodeClock, token_at
from trestle.protocol.messages import Heartbeat

STARTED_S = 1_800_000_000.0


def talk(clock, seconds, true_offset_s, delay_s):
    """A heartbeat and its answer each second; returns the error after each."""
    errors_s, token = [], {}
    for second in seconds:
        arrived_s = second + true_offset_s(second) + delay_s()
        clock.hear(Heartbeat("0badcafe", second * 1000, **token), arrived_s)
        answered_ms = int((arrived_s + delay_s() - true_offset_s(second)) * 1000)
        token = {"token": token_at(arrived_s), "token_t_ms": answered_ms}
        errors_s.append(clock.offset_s - true_offset_s(second))
    return errors_s


def test_a_drifting_crystal_on_jittery_wifi_is_followed_smoothly():
    random = Random(1)
    errors_s = talk(
        NodeClock(STARTED_S + 0.05),
        range(3600),
        lambda second: STARTED_S + second * 100e-6,
        lambda: 0.002 + random.expovariate(1 / 0.05),
    )
    assert max(map(abs, errors_s[60:])) < 0.03
    assert max(abs(b - a) for a, b in pairwise(errors_s)) < 0.002


def test_a_first_heartbeat_that_was_held_up_is_put_right_by_the_second():
    assert abs(talk(NodeClock(STARTED_S + 8), [9], lambda _: STARTED_S, lambda: 0.01)[0]) < 0.02


def test_a_heartbeat_that_is_held_up_later_changes_nothing():
    clock = NodeClock(STARTED_S)
    clock.hear(Heartbeat("0badcafe", 5000), STARTED_S + 25)
    assert clock.event_time_s(5000) == clock.sample_time_s(5000) == STARTED_S + 5


@pytest.mark.parametrize("jump_s", [3600, -3600])
def test_the_hosts_clock_being_set_is_followed_within_three_heartbeats(jump_s):
    errors_s = talk(
        NodeClock(STARTED_S),
        range(13),
        lambda second: STARTED_S + (jump_s if second >= 10 else 0),
        lambda: 0.01,
    )
    assert abs(errors_s[-1]) < 0.02
