"""The board as a multimeter would find it, once it is soldered as drawn."""

from hardware import protoboard, wiring


def joined_to(hole):
    reached, wires = {hole}, [set(protoboard.holes_joined(wire)) for wire in protoboard.wires()]
    for _ in wires:
        reached = reached.union(*(holes for holes in wires if holes & reached))
    return reached


def test_each_header_pin_reaches_its_own_pin_of_the_pico_and_no_other():
    expected = [*map(wiring.header_pins, range(5)), wiring.panel_pins()]
    for header, pins in zip(protoboard.headers().values(), expected, strict=True):
        assert header.keys() == pins.keys()
        for terminal, hole in header.items():
            net = joined_to(hole)
            assert [pin for pin in range(1, 41) if protoboard.pico_hole(pin) in net] == [
                pins[terminal]
            ]


def test_everything_is_on_the_board_and_no_two_pins_share_a_hole():
    pins = [hole for header in protoboard.headers().values() for hole in header.values()]
    pins += map(protoboard.pico_hole, range(1, 41))
    assert len(set(pins)) == len(pins)
    for column, row in [*pins, *(hole for wire in protoboard.wires() for hole in wire.path)]:
        assert 1 <= column <= protoboard.COLUMNS
        assert 1 <= row <= protoboard.ROWS
