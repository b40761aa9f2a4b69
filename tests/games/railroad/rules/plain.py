"""Slow, obvious versions of the rules, which share no code with the real ones."""

import json

STEPS = ((0, -1), (1, 0), (0, 1), (-1, 0))


def cases(data_dir, name):
    return [json.loads(line) for line in (data_dir / "railroad" / name).read_text().splitlines()]


def beside(cell, side):
    column, row = ord(cell[0]) + STEPS[side][0], int(cell[1]) + STEPS[side][1]
    return f"{chr(column)}{row}" if chr(column) in "ABCDEFG" and 1 <= row <= 7 else None


def exit_kind(cell, side):
    along = "ABCDEFG".index(cell[0]) if side % 2 == 0 else int(cell[1]) - 1
    return (".H.R.H." if side % 2 == 0 else ".R.H.R.")[along]


def may_draw(tiles, cell, tile):
    pairs = set()
    for side in range(4):
        other = beside(cell, side)
        theirs = tiles.get(other, "....")[(side + 2) % 4] if other else exit_kind(cell, side)
        pairs.add((tile[side] + theirs).upper())
    return cell not in tiles and bool(pairs & {"HH", "RR"}) and not pairs & {"HR", "RH"}


def graph(tiles, kind):
    """A node is a cell and a letter, which tells the arcs of a double curve apart."""
    links = {}
    for cell, tile in tiles.items():
        for side, letter in enumerate(tile):
            if letter.upper() == kind:
                others = links.setdefault((cell, letter), [])
                other = beside(cell, side)
                theirs = tiles.get(other, "....")[(side + 2) % 4]
                if theirs.upper() == kind:
                    others.append((other, theirs))
    numbers = {node: number for number, node in enumerate(links)}
    return [[numbers[other] for other in others] for others in links.values()]


def depth_first(links, trail):
    """Try every line from every node. Return the longest's length, and the calls made."""
    calls = 0
    used = set()

    def extend(node):
        nonlocal calls
        calls += 1
        best = 0
        for other in links[node]:
            key = ((node, other) if node < other else (other, node)) if trail else other
            if key not in used:
                used.add(key)
                length = extend(other)
                used.remove(key)
                if length > best:
                    best = length
        return best + 1

    longest = 0
    for start in range(len(links)):
        used = {start}
        longest = max(longest, extend(start))
    return longest, calls


def longest_lines(tiles, trail):
    """The longest highway, the longest railway, and the calls that the search made."""
    (highway, first), (railway, second) = (depth_first(graph(tiles, k), trail) for k in "HR")
    return highway, railway, first + second
