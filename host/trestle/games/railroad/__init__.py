"""Railroad Ink: both core sets and the four Arcade expansions."""

from .rules import RULES, read_board, score_board

__all__ = ["RULES", "read_board", "score_board"]
