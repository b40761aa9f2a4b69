"""Why a photo cannot be read, and what to do about it."""

from trestle.refusals import Refusal

SENTENCES = {
    "no-board": "No board can be seen. Hold the phone still above it, so that it fills the photo.",
    "cut-off": "Part of the board is outside the photo. Move back until all four corners show.",
    "too-far": "The board is too small in the photo. Move closer, until the grid fills it.",
    "too-dark": "The photo is too dark. Find more light, and take it again.",
    "blurred": "The photo is blurred. Hold the phone still, tap the board to focus, and try again.",
    "glare": "Glare hides part of the board. Tilt it away from the lamp, and take it again.",
    "covered": "Something hides part of the board. Move it away, and take the photo again.",
    "unclear": "Too much of the drawing is unclear. Take it again from above, in even light.",
}


def refusal(code: str) -> Refusal:
    return Refusal(code, SENTENCES[code])
