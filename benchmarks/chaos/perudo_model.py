"""Perudo's rules for the checker: what differs from Liar's Dice."""

from benchmarks.chaos import wording
from benchmarks.chaos.model import Cup, Model, require

ACE = 1


class PerudoModel(Model):
    """A seat's lives are its dice."""

    _is_palifico = _is_palifico_due = False
    _had_palifico: tuple[int, ...] = ()

    def _hand_sizes(self) -> list[int]:
        return self.lives

    def _counts_for(self, die: int, face: int) -> bool:
        return die == face or (die == ACE and not self._is_palifico)

    def _is_raise(self, cup: Cup, bid: list[int]) -> bool:
        quantity, face = bid
        if not 1 <= quantity <= sum(self.lives):
            return False
        if cup.claim is None:
            return self._is_palifico or face != ACE
        last_quantity, last_face = cup.claim[2]
        if self._is_palifico:
            return face == last_face and quantity > last_quantity
        if face == ACE != last_face:
            return 2 * quantity >= last_quantity
        if last_face == ACE != face:
            return quantity > 2 * last_quantity
        return bid > cup.claim[2]

    def _may_say_calza(self, cup: Cup) -> bool:
        return cup.claim is not None and not self._is_palifico and self._seats_left() >= 3

    def _seats_left(self) -> int:
        return sum(map(bool, self.lives))

    def _lose(self, cup: Cup, seat: int, cost: int) -> None:
        super()._lose(cup, seat, cost)
        is_first_time = self.lives[seat] == 1 and seat not in self._had_palifico
        self._had_palifico += (seat,) * is_first_time
        self._is_palifico, self._is_palifico_due = False, is_first_time and self._seats_left() >= 3

    def _on_restored(self, cup: Cup, at: float) -> None:
        super()._on_restored(cup, at)
        self._is_palifico, self._is_palifico_due = False, self._is_palifico

    def _on_palifico(self, _: Cup, seat: int) -> None:
        require(self._is_palifico_due and seat == self._had_palifico[-1], "a palifico that was not due")
        self._is_palifico, self._is_palifico_due = True, False
        self.seen["palifico rounds"] += 1

    def _on_dealt(self, cup: Cup, number: int, opener: int) -> None:
        require(not self._is_palifico_due, "a palifico round was skipped")
        super()._on_dealt(cup, number, opener)

    def _on_palifico_bid(self, cup: Cup, seat: int, bid: list[int]) -> None:
        require(self._is_palifico and self._is_raise(cup, bid), f"an illegal palifico bid of {bid}")
        self._pass_on(cup, ["PalificoBid", seat, bid])

    def _on_bid_placed(self, cup: Cup, seat: int, bid: list[int]) -> None:
        require(not self._is_palifico, "a plain bid in a palifico round")
        super()._on_bid_placed(cup, seat, bid)

    def _on_calza_called(
        self, cup: Cup, caller: int, claim: list, hands: list, count: int, loser: int | None, regained: bool
    ) -> None:
        require(self._may_say_calza(cup), "an illegal calza")
        self._lift_all(cup, claim, hands, count)
        is_exact = count == cup.claim[2][0]
        verdict = (None, self.lives[caller] < self.starting_lives) if is_exact else (caller, False)
        require((loser, regained) == verdict, "a misjudged calza")
        self.announcements.append(wording.count(self.seats[caller] or "", count, is_calza=True))
        self.seen["calzas"] += 1
        if is_exact:
            self.lives[caller] += regained
            cup.is_to_be_dealt = True
        else:
            self._lose(cup, caller, 1)
