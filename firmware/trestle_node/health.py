"""What the heartbeat says about the node itself."""


class Health:
    def __init__(self) -> None:
        self.counters: dict[str, int] = {}
        self.problems: dict[object, dict[str, object]] = {}  # at most one for each part

    def count(self, name: str, amount: int = 1) -> None:
        self.counters[name] = self.counters.get(name, 0) + amount

    def report(self, part: object, code: str, text: str, **details: object) -> None:
        details["code"] = code
        details["text"] = text[:200]  # it may quote a long name or error
        self.problems[part] = details

    def clear(self, part: object) -> None:
        self.problems.pop(part, None)
