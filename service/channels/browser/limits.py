"""A new cookie costs nothing, so what is limited by player elsewhere is limited here by network too."""

from starlette.exceptions import HTTPException

from service.app.records import Record
from service.app.storage import person_at
from service.channels.guessing import may_guess, spend_this_hour
from service.chat.translator import Translator
from service.store.store import Store

NEW_VISITORS_A_NETWORK = 30
NEW_VISITORS_IN_ALL = 300
"""Each of these is for one hour of the clock."""


class Limits:
    def __init__(self, store: Store, are_on: bool) -> None:
        self._store, self._are_on = store, are_on

    def check_newcomer(self, player: str, network: str, tr: Translator) -> None:
        """Refuse a new player if too many have come this hour. Known players are always let in."""
        store = self._store
        if not self._are_on or store.feeds.exists(player) or person_at(store.directory.records(), player):
            return
        budgets = (f"new:{network}", NEW_VISITORS_A_NETWORK), ("new", NEW_VISITORS_IN_ALL)
        if not spend_this_hour(store, 1, *budgets):
            raise HTTPException(429, tr.words("Too many new players have come. Try again in an hour."))

    def may_try(self, code: str, player: str, network: str) -> bool:
        """Whether a table code may be tried. One's own always may."""
        if not self._are_on:
            return True
        records = self._store.directory.records()
        known = person_at(records, player)
        if known and code in (*known.tables, *known.past_tables):
            return True
        return may_guess(self._store, network, is_right=records.table(code) is not None)

    def may_try_secret(self, kind: type[Record], code: str, network: str) -> bool:
        """Whether a record's code, such as a link code, may be tried. It shares the budget of table codes."""
        if not self._are_on:
            return True
        return may_guess(
            self._store, network, is_right=self._store.directory.records().get(kind, code) is not None
        )
