"""The benchmark's marking can be trusted to find fault."""

from tests.bench._following import grade_alarms, grade_roads
from trestle.sdk import Observation

KEYS = ("player", "from_mm", "to_mm", "from_height", "to_height", "cars")
FIRST = dict(zip(KEYS, (0, (0, 0), (150, 0), 0, 1, 1), strict=True))
SECOND = dict(zip(KEYS, (0, (150, 0), (150, 150), 1, 2, 0), strict=True))


def test_roads_match_in_any_order_and_only_once():
    assert grade_roads([SECOND, FIRST], [FIRST, SECOND]) == {"roads": 2, "right": 2, "whole": 1}
    assert grade_roads([FIRST, FIRST], [FIRST]) == {"roads": 2, "right": 1, "whole": 0}
    assert grade_roads([FIRST], [FIRST, FIRST]) == {"roads": 2, "right": 1, "whole": 0}
    for slip in ({"player": 1}, {"cars": 0}, {"to_height": 2}, {"from_mm": (0, 51)}):
        assert grade_roads([FIRST | slip], [FIRST])["right"] == 0


def test_a_late_alarm_is_only_noticed_and_one_after_the_rebuild_is_false():
    falls = [{"fall_at_s": at_s, "rebuilt_s": at_s + 10} for at_s in (0, 100, 200, 300)]
    alarms = [("fall", 0.3), ("fall", 101.5), ("check", 200.3), ("check", 211), ("fall", 299)]
    seen = [Observation(kind, at_s - 0.2, at_s, "plate") for kind, at_s in alarms]
    counts = {"falls": 4, "heard": 1, "noticed": 3, "false_checks": 1, "false_falls": 1}
    assert grade_alarms(seen, falls) == counts
