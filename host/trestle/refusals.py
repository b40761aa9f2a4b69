"""Why a request was turned down."""


class Refusal(Exception):
    """A stable code for programs, and a sentence that a player can act on."""

    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence


class IllegalMove(Refusal):
    """From a game's rules or referee. A move of the wrong shape has the code "malformed"."""


class NotFound(Refusal):
    pass


class Forbidden(Refusal):
    pass


class Busy(Refusal):
    """Nothing changed, and the same request may be made again."""


class StorageFailed(Busy):
    pass
