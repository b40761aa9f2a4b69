"""Checks on what people and programs send: names, options and moves."""

import json
import unicodedata
from collections.abc import Mapping, Sequence
from typing import Any

from trestle.refusals import Refusal
from trestle.sdk.codes import CODE_OPTION
from trestle.sdk.rules import Json, Option, Options, Rules

MAX_NAME_CHARS = 60
MAX_OPTION_CHARS = 100
MAX_MOVE_BYTES = 16_000
LEVEL_PATTERN = "[a-z][a-z0-9-]{0,19}"  # a computer's


def checked_name(name: object) -> str:
    if not isinstance(name, str):
        raise Refusal("bad-name", "A name must be text.")
    tidy = unicodedata.normalize("NFC", " ".join(name.split()))
    if len(tidy) > MAX_NAME_CHARS:
        raise Refusal("bad-name", f"A name can have up to {MAX_NAME_CHARS} characters.")
    # These cannot be stored as UTF-8, or would make a picture invalid XML.
    if any(unicodedata.category(each) in ("Cc", "Cs") or each in "\ufffe\uffff" for each in tidy):
        raise Refusal("bad-name", "That name has a control character in it. Type it again.")
    return tidy


def checked_names(rules: Rules[Any], names: Sequence[object]) -> list[str]:
    if not rules.min_players <= len(names) <= rules.max_players:
        raise Refusal(
            "player-count",
            f"{rules.title} takes {rules.min_players} to {rules.max_players} players.",
        )
    return [checked_name(name) for name in names]


def checked_options(rules: Rules[Any], chosen: Mapping[str, object]) -> Options:
    """A value for every option: the one that a code sets, the chosen one, or the default."""
    keys = [option.key for option in rules.options]
    if unknown := [key for key in chosen if key not in keys]:
        raise Refusal("bad-option", f"{rules.title} has no option {unknown[0][:40]!r}.")
    options = {
        option.key: _checked_value(option, chosen.get(option.key, option.default))
        for option in rules.options
    }
    if rules.codes and (code := options[CODE_OPTION]):
        options.update(rules.codes.options(str(code)))
    return options


def _checked_value(option: Option, value: object) -> bool | int | str:
    if isinstance(option.default, bool):
        if isinstance(value, bool):
            return value
        wanted = "true or false"
    elif isinstance(option.default, int):
        low, high = option.bounds
        if type(value) is int and low <= value <= high:
            return value
        wanted = f"a whole number from {low} to {high}"
    elif not option.choices:
        if isinstance(value, str) and len(value) <= MAX_OPTION_CHARS:
            return value.strip()
        wanted = f"text of up to {MAX_OPTION_CHARS} characters"
    else:
        values = [choice.value for choice in option.choices]
        if isinstance(value, str) and value in values:
            return value
        wanted = f"one of {', '.join(values)}"
    raise Refusal("bad-option", f"{option.label} ({option.key}) must be {wanted}.")


def as_stored(message: object) -> Json:
    """A move or command as the log will give it back, so that a replay cannot differ from play."""
    try:
        text = json.dumps(message, allow_nan=False, separators=(",", ":"))
    except (ValueError, RecursionError):
        raise Refusal("malformed", "A move holds only plain values and finite numbers.") from None
    if len(text) > MAX_MOVE_BYTES:
        raise Refusal("malformed", f"A move can have up to {MAX_MOVE_BYTES:,} bytes.")
    stored = json.loads(text)
    if not isinstance(stored, dict):
        raise Refusal("malformed", "A move is a JSON object.")
    return stored
