"""Why a flash stopped. No message quotes a password."""


class Refused(Exception):
    """The request or the board is unsuitable. Nothing on the board was changed."""


class FlashFailed(Exception):
    """The board, or the way to it, failed. It is safe to try again."""
