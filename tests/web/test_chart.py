import re

from hypothesis import given
from hypothesis import strategies as st

from trestle.web.chart import SIZE, score_chart


def test_a_line_steps_where_the_score_changed():
    chart = score_chart([(0, 0), (5, 0), (5, -5), (20, -5), (20, -5)])
    assert chart.ticks == ((-5, 100), (0, 80), (5, 60), (10, 40), (15, 20), (20, 0))
    assert [line.path for line in chart.lines] == [
        "M0 80.0H25.00V60.0H75.00V0.0H100",
        "M0 80.0H50.00V100.0H100",
    ]


@given(st.lists(st.tuples(st.integers(-500, 5000), st.integers(-5, 5)), min_size=1, max_size=20))
def test_any_game_fits_the_plot_with_a_few_ticks(scores):
    chart = score_chart(scores)
    assert 2 <= len(chart.ticks) <= 7
    for line in chart.lines:
        assert all(0 <= float(each) <= SIZE for each in re.findall(r"-?[\d.]+", line.path))
