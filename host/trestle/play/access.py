"""Who is asking."""

from dataclasses import dataclass, field
from hashlib import sha256

from trestle.refusals import Forbidden


@dataclass(frozen=True)
class Caller:
    token: str | None = field(default=None, repr=False)  # one secret per browser or program
    owner: bool = False

    @property
    def token_hash(self) -> str | None:
        """What the database keeps, so that a backup gives nobody a seat."""
        return digest(self.token) if self.token else None

    def key_of(self, scope: str, tap: str | None) -> str | None:
        """Two phones may make up the same id."""
        return f"{scope}/{digest(f'{self.token} {tap}')}" if tap else None

    def must_be_owner(self) -> None:
        if not self.owner:
            raise Forbidden(
                "owner-only",
                "Only the owner can do that. Open the owner's link, which Trestle prints "
                "when it starts.",
            )


OWNER = Caller(owner=True)


def digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]
