"""Actions that follow each other too closely for a level. Each claim is a rate over many plates."""

from statistics import median

import pytest

from tests.sensing.listening import Table

pytestmark = pytest.mark.slow

PLATES = 20


def steps(table, until_s):
    """Parts count as steps, as they do for the follower."""
    return [step for seen in table.listen(until_s) for step in seen.parts or [seen]]


@pytest.mark.parametrize(("rest_s", "least"), [(0.35, 16), (0.6, 19)])
def test_a_column_and_a_car_with_a_short_rest_between_are_weighed_apart(rest_s, least):
    apart = 0
    for seed in range(PLATES):
        table = Table(seed=seed)
        table.put_down(table.put_down(3, 3.5, (100, -50)) + rest_s, 0.4, (-80, 60))
        weights_g = [step.change_g for step in steps(table, 8)]
        assert sum(weights_g) == pytest.approx(3.9, abs=0.25)
        apart += weights_g == pytest.approx([3.5, 0.4], abs=0.2)
    assert apart >= least


def test_a_step_to_a_short_rest_is_less_sure_than_one_to_a_level():
    def sd_g(seed, rest_s):
        table = Table(seed=seed)
        table.put_down(table.put_down(3, 3.5) + rest_s, 1.75)
        return steps(table, 9)[0].sd_g

    short, long = (median(sd_g(seed, rest_s) for seed in range(7)) for rest_s in (0.35, 2.0))
    assert short > long


def test_a_light_finger_that_holds_still_is_no_piece():
    fooled = 0
    for seed in range(PLATES):
        table = Table(seed=seed)
        table.press(table.put_down(3, 3.5, (100, -50)), 0.8, (100, -50), 0.6)
        fooled += [step.change_g for step in steps(table, 8)] != pytest.approx([3.5], abs=0.2)
    assert fooled <= 1


def test_a_finger_that_passes_for_a_level_is_given_away_by_its_tremor():
    pressed, let_go = [], []
    for seed in range(PLATES):
        table = Table(seed=seed)
        table.press(8, 0.8, (100, -50), 2.0)
        for seen in table.listen(13):
            (pressed if seen.kind == "added" else let_go).append(seen.tremor)
    assert len(pressed) >= PLATES / 2
    assert median(pressed) > 2 > 1.5 > median(let_go)
