"""Reading the past without holding up play."""

import logging
from collections.abc import Iterator
from contextlib import contextmanager

from trestle.refusals import Refusal, StorageFailed
from trestle.store.database import StoreError
from trestle.store.games import DamagedGame, StoredGames
from trestle.store.store import Store

log = logging.getLogger(__name__)


@contextmanager
def reading(store: Store) -> Iterator[StoredGames]:
    try:
        with store.past_games() as games:
            yield games
    except DamagedGame as error:
        raise Refusal("damaged", f"That game has been kept, but {error}.") from error
    except StoreError as error:
        log.warning("%s", error)
        raise StorageFailed("storage", "Past games cannot be read. Tell the owner.") from error
