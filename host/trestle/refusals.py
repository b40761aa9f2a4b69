"""Why a request was turned down, in the same two parts as the rules' IllegalMove."""


class Refusal(Exception):
    def __init__(self, code: str, sentence: str) -> None:
        super().__init__(sentence)
        self.code = code
        self.sentence = sentence


class NotFound(Refusal):
    pass


class Forbidden(Refusal):
    pass


class StorageFailed(Refusal):
    """Nothing changed, and the same request may be made again."""
