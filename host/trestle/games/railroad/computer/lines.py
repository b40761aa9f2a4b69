"""The longest highway and railway, and the longest line that ends at each open end.

A walk from every tip finds them where there is no loop. Round a loop, more starts are tried.
"""

from .codes import Record
from .compiling import inner
from .survey import NODES


@inner
def survey_lines(position: Record, survey: Record, every_end: bool) -> None:
    """Without `every_end`, only the longest: a second walk, from where the first got furthest."""
    for kind in range(1, 3):
        longest = 0
        for sweep in range(2):
            for number in range(survey.node_count):
                node = survey.nodes[number]
                if not survey.arms[kind, node]:
                    continue
                line = survey.line[kind, node]
                tip = survey.degree[kind, node] < 2 or survey.loose[kind, node] > 0
                wanted = tip == (sweep == 0)
                if wanted and not tip and line:
                    wanted = survey.looped[line] > 0 and _may_end(
                        survey, kind, node, position.trail
                    )
                elif wanted and line and not (every_end or survey.looped[line]):
                    wanted = node == survey.furthest[line]
                if wanted:
                    survey.reach[kind, node] = _walk(survey, kind, node, position.trail)
                    longest = max(longest, survey.reach[kind, node])
        survey.longest[kind] = longest


@inner
def _may_end(survey: Record, kind: int, node: int, trail: int) -> bool:
    """Inside a loop, a longest trail ends at an odd junction, and a path just short of any."""
    if trail:
        return bool(survey.degree[kind, node] & 1)
    for link in range(survey.degree[kind, node]):
        if survey.degree[kind, survey.links[kind, node, link]] > 2:
            return True
    return False


@inner
def _walk(survey: Record, kind: int, start: int, trail: int) -> int:
    """Depth first. A path takes each node once, and a trail each side between two cells."""
    path, marks, turns, taken = survey.path, survey.path_mark, survey.path_turn, survey.taken
    line = survey.line[kind, start] or start
    survey.line[kind, start], survey.looped[line] = line, 0
    path[0], marks[0], turns[0] = start, NODES + start, 0
    taken[NODES + start] = 1
    depth = deepest = 0
    steps_left, furthest = survey.most_steps, start
    while depth >= 0:
        node, turn = path[depth], turns[depth]
        if turn == survey.degree[kind, node] or steps_left == 0:
            taken[marks[depth]] = 0
            depth -= 1
            continue
        turns[depth] = turn + 1
        onward = survey.links[kind, node, turn]
        mark = NODES + onward
        if trail:  # a side is numbered by the earlier of its cells, and by whether they share a row
            mark = (min(node, onward) & ~1) + (abs(node - onward) < 4)
        if taken[mark]:
            if depth > 1 and onward != path[depth - 1]:
                survey.looped[line] = 1
            continue
        depth += 1
        steps_left -= 1
        path[depth], marks[depth], turns[depth] = onward, mark, 0
        taken[mark], survey.line[kind, onward] = 1, line
        furthest = onward if depth > deepest else furthest
        deepest = max(deepest, depth)
    if line == start:
        survey.furthest[line] = furthest
    return deepest + 1
