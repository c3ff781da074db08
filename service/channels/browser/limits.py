"""A new cookie costs nothing, so what is limited by player elsewhere is limited here by network too."""

from starlette.exceptions import HTTPException

from service.app.records import person_at
from service.chat.translator import Translator
from service.features.devices.linking import PendingLink
from service.store.store import Store

NEW_VISITORS_A_NETWORK = 30
NEW_VISITORS_IN_ALL = 300
WRONG_CODES_A_NETWORK = 20
"""Each of these is for one hour of the clock."""


class Limits:
    def __init__(self, store: Store, are_on: bool) -> None:
        self._store, self._are_on = store, are_on

    def check_newcomer(self, player: str, network: str, tr: Translator) -> None:
        """Refuse a new player if too many have come this hour. Known players are always let in."""
        store = self._store
        if not self._are_on or store.feeds.exists(player) or person_at(store.directory.records(), player):
            return
        if not self._spend((f"new:{network}", NEW_VISITORS_A_NETWORK), ("new", NEW_VISITORS_IN_ALL)):
            raise HTTPException(429, tr.words("Too many new players have come. Try again in an hour."))

    def may_try(self, code: str, player: str, network: str) -> bool:
        """Whether a table code may be tried. Past the limit none may, or a refusal would mark it as wrong."""
        if not self._are_on:
            return True
        records = self._store.directory.records()
        known = person_at(records, player)
        if known and code in (*known.tables, *known.past_tables):
            return True
        return self._may_guess(network, is_right=records.table(code) is not None)

    def may_try_link(self, code: str, network: str) -> bool:
        """Whether a link code may be tried. Link codes and table codes share one budget."""
        if not self._are_on:
            return True
        return self._may_guess(
            network, is_right=self._store.directory.records().get(PendingLink, code) is not None
        )

    def _may_guess(self, network: str, is_right: bool) -> bool:
        budget = (f"codes:{network}", WRONG_CODES_A_NETWORK)
        if not self._spend(budget):
            return False
        if is_right:
            self._spend(budget, amount=-1)
        return True

    def _spend(self, *budgets: tuple[str, int], amount: int = 1) -> bool:
        hour = int(self._store.clock() // 3600)
        return self._store.channel_state.spend(f"web:{hour}", amount, budgets) is None
