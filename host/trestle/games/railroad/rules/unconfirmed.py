"""The rules that no source settles, and how Trestle plays them."""

UNCONFIRMED: dict[str, tuple[str, ...]] = {
    "base": (
        "A round may end once no remaining die fits. You need not find an order, or spend a "
        "special route, that lets all four fit.",
        "A tie goes to the fewest errors, and is then shared.",
        "No cell counts twice in a longest line. The other reading is an option.",
    ),
    "challenge": (
        "One joined arc is enough to draw a double curve, and a line through both arcs counts "
        "the cell twice.",
        "The closed end of a terminus is no error.",
        "The green and yellow boards have their buildings in the same cells.",
        "A village with a station earns 2 points.",
        "A factory's copy is optional, is drawn in the same round, and may work another factory.",
        "Any route activates a university. The third gives an unused special route, which is "
        "drawn at once and counts towards neither limit.",
        "A building stays activated if its route is erased, and cannot be activated again.",
        "Goals are dealt from all twelve cards, and the card for joining exits asks for 3.",
        "Goals are checked as a round ends. All who reach one in the same round get its best "
        "remaining value of 4, 2 and 1. The 1 never runs out, and points once earned stay.",
        "Alone, the three goals pay 4 up to rounds 3, 4 and 5, and 1 afterwards.",
    ),
    "pluck-man": (
        "An exit takes one symbol.",
        "The symbol may be drawn at any point in the round, and its exit joined straight after.",
        "An exit behind a blank side has no route attached.",
        "Pluck-Man scores only in a network of two or more exits.",
    ),
    "tetromino": (
        "A shape need touch nothing, may cover buildings, and may be filled in the same round.",
        "A reservation does not fill a cell for the centre or for goals.",
    ),
    "galactic-invaders": (
        "By the publisher's rules the die acts as it is rolled, before that round's routes.",
        "By the leaflet's rules the die is rolled after the last round too.",
        "A Nuke is compulsory if you have an alien.",
        "An erased cell can be drawn in again. Routes that it cut off stay, their new open ends "
        "are errors, and a special route is not given back.",
        "An alien does not fill a centre cell.",
        "Alone, or if your neighbour is skipped, your aliens land in random cells.",
    ),
    "rainbow": (
        "The leaflet's rules start with the middle rainbow too.",
        "A route may start from a rainbow, and an end that leads into one is no error.",
        "A rainbow in front of an exit joins that exit.",
        "Symbols fill centre cells, the first rainbow included.",
        "A rainbow may not touch another, whether it replaces a cloud or not.",
        "A symbol may cover a building, and does not activate it.",
        "A symbol with no legal cell is skipped.",
        "Alone, or if your neighbour is skipped, your cloud lands in a random legal cell.",
    ),
}
