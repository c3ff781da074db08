"""Some mistakes of the host's show only in a delivery report, when that text is lost. Later ones wait."""

from service.store.store import Store

HOLD = 600
_KEY = "sms:hold"


def hold_texts(store: Store, cause: str) -> None:
    store.channel_state.set(_KEY, (store.clock(), cause), kept=HOLD)


def why_held(store: Store) -> str | None:
    since, cause = store.channel_state.get(_KEY, tuple[float, str]) or (0.0, None)
    return cause if 0 <= store.clock() - since < HOLD else None
