"""What the host must hear of about SMS, kept in the store for /healthz and `dicecup doctor`."""

from collections.abc import Iterator

from service.store.store import Store
from service.table.options import DAY

HOLD = 600
_HOLD_KEY, _MISSED_KEY, _SPENT_KEY = "sms:hold", "sms:missed", "sms:spent"


def hold_texts(store: Store, cause: str) -> None:
    """Some mistakes of the host's show only in a delivery report, when that text is lost. Later ones wait."""
    store.channel_state.set(_HOLD_KEY, (store.clock(), cause), kept=HOLD)


def why_held(store: Store) -> str | None:
    since, cause = store.channel_state.get(_HOLD_KEY, tuple[float, str]) or (0.0, None)
    return cause if 0 <= store.clock() - since < HOLD else None


def note_missed_texts(store: Store) -> None:
    store.channel_state.set(_MISSED_KEY, True, kept=DAY)


def note_webhook_works(store: Store) -> None:
    store.channel_state.delete(_MISSED_KEY)


def note_spent(store: Store, budget: str) -> bool:
    """Note that the budget of that name is spent for today. Returns whether that is news."""
    if budget in (spent := _spent_today(store)):
        return False
    store.channel_state.set(_SPENT_KEY, (store.clock() // DAY, [*spent, budget]), kept=DAY)
    return True


def _spent_today(store: Store) -> list[str]:
    day, budgets = store.channel_state.get(_SPENT_KEY, tuple[float, list[str]]) or (0.0, [])
    return budgets if day == store.clock() // DAY else []


def troubles(store: Store) -> Iterator[str]:
    if store.channel_state.get(_MISSED_KEY, bool):
        yield "the last text did not reach the webhook, and was fetched. Check its address at Twilio."
    for budget in _spent_today(store):
        yield f"{budget} is spent until midnight UTC."
