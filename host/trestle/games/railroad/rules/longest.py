"""The longest line through a graph of routes, exactly.

Branches that lead to no loop are stripped first, which settles most boards in linear time.
What remains is swept node by node, remembering of each partial line only how it crosses the
front of the sweep. Partial lines that cross it alike are merged, so the work is bounded by
the width of the board, and the most promising is always extended first, so that the first
line to be completed is a longest.
"""

from collections.abc import Iterator
from functools import cache
from heapq import heappop, heappush
from itertools import count, product
from typing import NamedTuple

from .graph import Links, Vertex

Route = list[Vertex]
Tails = dict[Vertex, list[Route]]  # the two longest stripped branches at a node, from the far end
_ENDS = 2


def longest_line(links: Links, trail: bool) -> Route:
    """The nodes in order. A path repeats no node; a trail repeats no link."""
    best, tails, loops = _strip_branches(links)
    for cluster in _clusters(loops):
        line = _Sweep(cluster, tails, trail).longer_than(len(best))
        best = line or best
    return best


def loop_nodes(links: Links) -> list[Vertex]:
    """The nodes on loops and between them."""
    return sorted(_strip_branches(links)[2])


def _strip_branches(links: Links) -> tuple[Route, Tails, Links]:
    """Return the longest line within the branches, the branches' tails, and what is left."""
    degrees = {node: len(others) for node, others in links.items()}
    leaves = sorted([node for node, degree in degrees.items() if degree < 2])
    tails: Tails = {}
    best: Route = []
    for leaf in leaves:  # it grows as we go
        del degrees[leaf]
        own = tails.get(leaf)
        line = [*own[0], leaf] if own else [leaf]
        if own and len(own) > 1:
            if len(line) + len(own[1]) > len(best):
                best = line + own[1][::-1]
        elif len(line) > len(best):
            best = line
        for stem in links[leaf]:
            if stem in degrees:
                others = tails.get(stem)
                tails[stem] = sorted([*others, line], key=len)[:-3:-1] if others else [line]
                degrees[stem] -= 1
                if degrees[stem] == 1:
                    leaves.append(stem)
    return best, tails, {node: [n for n in links[node] if n in degrees] for node in degrees}


def _clusters(links: Links) -> Iterator[Links]:
    unseen = dict(links)
    while unseen:
        nodes = [min(unseen)]
        cluster = {}
        for node in nodes:
            if node in unseen:
                cluster[node] = unseen.pop(node)
                nodes += cluster[node]
        yield cluster


class _Use(NamedTuple):
    """One way for a line to treat a node."""

    onward: tuple[bool, ...]  # which of the links to later nodes it takes
    ends: int  # how many of its ends are here, or in a tail from here
    gain: int  # in half steps, so that a link can be shared between its two nodes


@cache
def _uses(arrived: int, onward: int, tails: tuple[int, ...], trail: bool) -> tuple[_Use, ...]:
    uses = []
    for taken in product((True, False), repeat=onward):
        degree = arrived + sum(taken)
        if degree == 0:
            uses.append(_Use(taken, 0, 0))
            continue
        for ends in range(_ENDS + 1):
            if (degree + ends) % 2 == 0 and (trail or degree + ends == 2):
                uses.append(_Use(taken, ends, (degree if trail else 2) + 2 * sum(tails[:ends])))
    return tuple(uses)


class _Stage(NamedTuple):
    node: Vertex
    later: list[Vertex]
    arriving: list[int]  # places in the front of the links that lead here
    passing: list[int]  # and of those that do not
    uses: list[tuple[_Use, ...]]  # by how many of the arriving links the line has taken


# For each link across the front: 0 if the line does not take it, or else a number that it
# shares with the links that it is already joined to.
_Front = tuple[int, ...]
_Trail = tuple["_Trail", _Use] | None


class _Sweep:
    def __init__(self, links: Links, tails: Tails, trail: bool) -> None:
        self._tails = tails
        self._trail = trail
        self._stages: list[_Stage] = []
        front: list[Vertex] = []
        for node in sorted(links):
            later = sorted(other for other in links[node] if other > node)
            arriving = [place for place, target in enumerate(front) if target == node]
            passing = [place for place, target in enumerate(front) if target != node]
            lengths = tuple(map(len, tails.get(node, ())))
            uses = [_uses(n, len(later), lengths, trail) for n in range(len(arriving) + 1)]
            self._stages.append(_Stage(node, later, arriving, passing, uses))
            front = [front[place] for place in passing] + later
        self._hopes = self._best_cases()

    def _best_cases(self) -> list[list[int]]:
        """By stage and ends to spare, the gain if each later node were used at its best."""
        hopes = [[0] * (_ENDS + 1)]
        for stage in reversed(self._stages):
            after, here = hopes[-1], [0] * (_ENDS + 1)
            for uses in stage.uses:
                for _, ends, gain in uses:
                    for spare in range(ends, _ENDS + 1):
                        if gain + after[spare - ends] > here[spare]:
                            here[spare] = gain + after[spare - ends]
            hopes.append(here)
        return hopes[::-1]

    def longer_than(self, length: int) -> Route | None:
        # A trail has one more node than it has links.
        needed = 2 * length if self._trail else 2 * (length + 1)
        finished = len(self._stages)
        order = count()
        queue: list[tuple[int, int, int, int, int, _Front, _Trail]] = []
        queue.append((0, 0, next(order), 0, _ENDS, (), None))
        gains: dict[tuple[int, int, _Front], int] = {}
        while queue:
            _, behind, _, gain, spare, front, history = heappop(queue)
            index = -behind  # among equal hopes, the furthest on comes first
            if index == finished:
                return self._retrace(history)
            hopes = self._hopes[index + 1]
            for use, ahead in _advance(self._stages[index], front, spare):
                total, left = gain + use.gain, spare - use.ends
                if ahead is None:
                    hope, reached, ahead = total, finished, ()
                else:
                    hope, reached = (total + hopes[left]) & ~1, index + 1
                if hope >= needed and gains.get((reached, left, ahead), -1) < total:
                    gains[reached, left, ahead] = total
                    step = (history, use)
                    heappush(queue, (-hope, -reached, next(order), total, left, ahead, step))
        return None

    def _retrace(self, history: _Trail) -> Route:
        uses: list[_Use] = []
        while history:
            history, use = history
            uses.insert(0, use)
        taken: Links = {stage.node: [] for stage in self._stages}
        ends: list[tuple[Vertex, Route]] = []
        for stage, use in zip(self._stages, uses, strict=False):
            for other, is_taken in zip(stage.later, use.onward, strict=True):
                if is_taken:
                    taken[stage.node].append(other)
                    taken[other].append(stage.node)
            tails: list[Route] = [*self._tails.get(stage.node, ()), [], []]
            ends += [(stage.node, tail) for tail in tails[: use.ends]]
        (first, head), (_, tail) = ends
        return head + _walk_every_link(taken, first) + tail[::-1]


def _advance(stage: _Stage, front: _Front, spare: int) -> Iterator[tuple[_Use, _Front | None]]:
    """Each way past one node, with the new front; None where the line is complete."""
    met = [front[place] for place in stage.arriving if front[place]]
    # The strand through this node is numbered 1 until the front is renumbered.
    passing = [
        number and (1 if number in met else number + 1)
        for number in [front[place] for place in stage.passing]
    ]
    numbers = {0: 0}
    kept = tuple([numbers.setdefault(number, len(numbers)) for number in passing])
    others = len(numbers) > 1
    goes_on = 1 in numbers
    ours = numbers.get(1, len(numbers))
    for use in stage.uses[len(met)]:
        if use.ends > spare:
            continue
        if goes_on or not met or True in use.onward:
            yield use, kept + tuple([ours if taken else 0 for taken in use.onward])
        elif not others and use.ends == spare:
            yield use, None


def _walk_every_link(links: Links, start: Vertex) -> Route:
    """Hierholzer's algorithm. It uses up `links`."""
    walk, line = [start], []
    while walk:
        if onward := links[walk[-1]]:
            node = onward.pop()
            links[node].remove(walk[-1])
            walk.append(node)
        else:
            line.append(walk.pop())
    return line[::-1]
