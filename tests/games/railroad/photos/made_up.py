"""Games on real boards, drawn by made-up hands and photographed by made-up phones."""

from io import BytesIO
from random import Random

from PIL import Image

from tests.training.photos.boards import drawn_board
from tests.training.photos.camera import any_corners, photograph
from tests.training.photos.handwriting import Handwriting
from trestle.games.railroad.photos.labels import label_at
from trestle.games.railroad.rules import CELLS, RULES
from trestle.games.railroad.sim.player import RailroadPlayer, random_roll

SHAPE = (900, 720)
NEAT = Handwriting(
    pen=0.045,
    road=0.14,
    roundness=0.8,
    shake=0.008,
    reach=0,
    dash_pitch=0.3,
    tie_pitch=0.24,
    tie=0.11,
    station=0.18,
    centre_line="dashes",
    ties="square",
    station_shape="square",
    fill="solid",
    overpass="rail under",
    butts=False,
    forks=False,
)


def played(seed, **options):
    """A solo game's rolls, each with the board as its round ended."""
    state, player, random = RULES.start(1, options), RailroadPlayer(0, seed), Random(seed)
    rounds = []
    while state.wanted:
        roll = random_roll(state, random)
        state = RULES.apply(state, roll)
        while state.drawing:
            state = RULES.apply(state, player.next_move(state))
        rounds.append((roll, state.sheets[0].board))
    return rounds


def labels_of(board):
    return {cell: label_at(board, cell) for cell in CELLS}


def shot_of(board, seed, hand=NEAT, corners=None, unseen=False):
    random = Random(seed)
    if corners is None:
        corners = any_corners(random, SHAPE, random.uniform(0.6, 0.92))
    drawing = drawn_board(labels_of(board), hand, random)
    return photograph(drawing, corners, SHAPE, random, unseen=unseen)


def saved(photo, kind="JPEG", **options):
    file = BytesIO()
    image = photo if isinstance(photo, Image.Image) else Image.fromarray(photo)
    image.save(file, kind, **options)
    return file.getvalue()
