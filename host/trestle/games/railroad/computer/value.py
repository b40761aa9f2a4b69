"""The expected final score of a position: its score now, plus what a small network adds.

The network sums a row of weights for each feature. A *head*, one for each number of rounds left,
reads the sums both as they are and through a rectifier.
"""

import numpy as np
from numba import float32, from_dtype

from .codes import POSITION, Floats, Record, Records
from .compiling import inner, kernel
from .features import NO_FEATURE, list_features
from .survey import SURVEY
from .tally import tally

BIAS, BENT, STRAIGHT, CONSTANT = HEAD_ROWS = range(4)
NO_HEAD = np.zeros((0, 0), np.float32)  # asks for the score alone

POSITIONS, SURVEYS = from_dtype(POSITION)[::1], from_dtype(SURVEY)[::1]
VECTOR, MATRIX = float32[::1], float32[:, ::1]


@inner
def value(position: Record, survey: Record, rows: Floats, head: Floats) -> float:
    score = tally(position, survey, len(head) > 0)
    if not len(head):
        return float(score)
    list_features(position, survey)
    count, features = survey.feature_count, survey.features
    for spare in range(count, count + 8):
        features[spare] = NO_FEATURE
    sums = survey.sums
    for unit in range(rows.shape[1]):
        sums[unit] = head[BIAS, unit]
    for first in range(0, count, 8):  # eight rows at a time take half as long as one by one
        a, b, c, d = features[first], features[first + 1], features[first + 2], features[first + 3]
        e, f = features[first + 4], features[first + 5]
        g, h = features[first + 6], features[first + 7]
        for unit in range(rows.shape[1]):
            some = (rows[a, unit] + rows[b, unit]) + (rows[c, unit] + rows[d, unit])
            more = (rows[e, unit] + rows[f, unit]) + (rows[g, unit] + rows[h, unit])
            sums[unit] += some + more
    for unit in range(rows.shape[1]):
        slope = head[STRAIGHT, unit] + head[BENT, unit] * np.float32(sums[unit] > 0)
        sums[unit] = slope * sums[unit] + head[CONSTANT, unit]
    total = np.float32(score)
    for unit in range(0, rows.shape[1], 4):
        total += (sums[unit] + sums[unit + 1]) + (sums[unit + 2] + sums[unit + 3])
    return float(total)


@kernel(POSITIONS, SURVEYS, MATRIX, MATRIX, VECTOR)
def appraise(
    positions: Records, surveys: Records, rows: Floats, head: Floats, values: Floats
) -> None:
    """Fill in `values`. The survey is left as that of the last position."""
    for number in range(len(positions)):
        values[number] = value(positions[number], surveys[0], rows, head)
