"""The default rules of both games, written afresh for the checker. It imports nothing from the engine."""

from collections import Counter

LADDER = [31, 32, 41, 42, 43, 51, 52, 53, 54, 61, 62, 63, 64, 65, 11, 22, 33, 44, 55, 66, 21]
MIA = 21
CUP = 5
MOVES = ("Rolled", "RolledForMia", "Claimed", "CupLifted", "BidPlaced", "CupsLifted")


class BrokenRule(Exception):
    pass


def require(condition: object, problem: str) -> None:
    if not condition:
        raise BrokenRule(problem)


def dice_of(rank: int) -> tuple[int, ...]:
    return tuple(sorted(divmod(rank, 10)))


class Model:
    """One table. `allows` judges a command; `follow` takes the news and raises if it breaks a rule."""

    def __init__(self, game: str, lives: int, opener: str) -> None:
        self.game, self.starting_lives = game, lives
        self.seats: list[str | None] = [opener]
        """None is a computer player."""
        self.lives: list[int] = []
        self.round = self.turn_number = self.moves = self.on_turn = 0
        self.claim: list | None = None
        self.has_rolled = self.mia_is_shown = self.is_over = False
        self.quantity: int | None = None
        self.holdings: Counter[tuple[int, int]] = Counter()
        """How many cups each seat has looked into, by round and seat."""
        self.revealed: list[tuple[int, int, tuple[int, ...]]] = []
        """Round, seat and dice."""
        self.announcements: list[list[str]] = []
        """For each round, the phrases that the group's post about it must hold."""

    def allows(self, player: str, command: str, for_turn: int | None) -> bool:
        verb, *numbers = command.split()
        if verb in ("join", "addbot", "begin"):
            return not self.round and (player in self.seats) != (verb == "join")
        if not self.round or self.is_over or self.seats[self.on_turn] != player:
            return False
        if for_turn not in (None, self.turn_number):
            return False
        match verb, *map(int, numbers):
            case ("roll",):
                return not self.has_rolled
            case ("liar",):
                return self.claim is not None and not self.has_rolled
            case ("blind",):
                return self.has_rolled and self.claim is not None
            case ("truth",):
                return self.has_rolled and self.claim is None  # The players use it only to open.
            case "say", rank:
                return self.has_rolled and self._is_high_enough(rank)
            case "qty", quantity:
                return self._is_raise([quantity, 6])
            case "face", face:
                return self.quantity is not None and self._is_raise([self.quantity, face])
            case "bid", quantity, face:
                return self._is_raise([quantity, face])
        raise BrokenRule(f"the checker does not know the command {command!r}")

    def obey(self, player: str, command: str, news: list[list]) -> None:
        """For a command that `allows` has passed: the news must be of that very move."""
        verb, *words = command.split()
        numbers, seat = list(map(int, words)), self.on_turn
        if verb in ("join", "addbot"):
            self.seats.append(player if verb == "join" else None)
        elif verb == "qty":
            self.quantity = numbers[0]
        expected = {
            "begin": [["Dealt", 1]],
            "roll": [["Rolled", seat], ["RolledForMia", seat]],
            "liar": [["CupLifted", seat], ["CupsLifted", seat]],
            "say": [["Claimed", seat, *numbers, False]],
            "truth": [["Claimed", seat]],
            "blind": [["Claimed", seat, self.claim and self.claim[2], True]],
            "face": [["BidPlaced", seat, [self.quantity, *numbers]]],
            "bid": [["BidPlaced", seat, numbers]],
        }.get(verb, [])
        is_as_asked = any(news and news[0][: len(start)] == start for start in expected)
        require(is_as_asked if expected else not news, f"{command!r} led to {news}")
        if verb == "truth":
            self.revealed.append((self.round, seat, dice_of(news[0][2])))
        self.follow(news, chosen=True)

    def follow(self, news: list[list], chosen: bool = False) -> None:
        """Unless the first move is `chosen` by its player, it must be forced or a computer's."""
        for name, *fields in news:
            if name in MOVES:
                require(self.round and not self.is_over and fields[0] == self.on_turn, f"{name} out of turn")
                is_automatic = self.seats[self.on_turn] is None or self._is_forced()
                require(chosen or is_automatic, f"nobody asked for {name}")
                chosen, self.moves = False, self.moves + 1
            step = self._STEPS.get(name)
            require(step, f"unexpected news: {name}")
            step(self, *fields)

    def _is_forced(self) -> bool:
        return self.mia_is_shown or (self.game == "liars" and not self._is_raise([self._dice_in_play(), 6]))

    def _dice_in_play(self) -> int:
        return CUP * sum(map(bool, self.lives))

    def _is_raise(self, bid: list[int]) -> bool:
        return 1 <= bid[0] <= self._dice_in_play() and (self.claim is None or bid > self.claim[2])

    def _is_high_enough(self, rank: int) -> bool:
        return rank in LADDER[LADDER.index(self.claim[2]) if self.claim else 0 :]

    def _live_seat_from(self, seat: int) -> int:
        count = len(self.seats)
        return next(n % count for n in range(seat, seat + count) if self.lives[n % count])

    def _pass_on(self, claim: list) -> None:
        self.claim, self.has_rolled, self.quantity = claim, False, None
        self.on_turn, self.turn_number = self._live_seat_from(self.on_turn + 1), self.turn_number + 1

    def _lose(self, seat: int, cost: int) -> None:
        self.lives[seat] = max(0, self.lives[seat] - cost)
        self.on_turn, self.claim = seat, None

    def _must_end(self) -> bool:
        return 0 in self.lives if self.game == "mia" else sum(map(bool, self.lives)) < 2

    def _dealt(self, number: int, opener: int) -> None:
        self.lives = self.lives or [self.starting_lives] * len(self.seats)
        require(number == self.round + 1 == len(self.announcements) + 1, f"round {number} dealt out of order")
        require(not self._must_end(), "play went on past the end")
        require(number == 1 or opener == self._live_seat_from(self.on_turn), "the wrong seat opened")
        self.round, self.on_turn, self.turn_number = number, opener, self.turn_number + 1
        self.has_rolled, self.mia_is_shown, self.quantity = self.game == "mia", False, None
        holders = [opener] if self.game == "mia" else [n for n, left in enumerate(self.lives) if left]
        self.holdings.update((number, seat) for seat in holders)

    def _rolled(self, seat: int) -> None:
        require(not self.has_rolled and self.claim[2] != MIA, "a roll that was not due")
        self.has_rolled = True
        self.holdings[self.round, seat] += 1

    def _claimed(self, seat: int, rank: int, blind: bool) -> None:
        require(self.has_rolled and self._is_high_enough(rank), f"an illegal claim of {rank}")
        require(not blind or (self.claim and rank == self.claim[2]), "an illegal blind claim")
        self._pass_on(["Claimed", seat, rank, blind])

    def _rolled_for_mia(self, seat: int, shown: int) -> None:
        require(self.claim and self.claim[2] == MIA, "a roll for a Mia that nobody claimed")
        if shown == MIA:
            self.mia_is_shown = True
            self._pass_on(["Claimed", seat, MIA, False])
        else:
            self.announcements.append(["rolls for Mia, gets", f" {shown} and loses"])
            self._lose(seat, 1)

    def _cup_lifted(self, caller: int, claim: list, shown: int, loser: int, cost: int) -> None:
        require(claim == self.claim and not (self.has_rolled or self.mia_is_shown), "an illegal call")
        _, claimant, rank, blind = claim
        is_true = LADDER.index(shown) >= LADDER.index(rank) if blind else shown == rank
        require((loser, cost) == (caller if is_true else claimant, 1 + (rank == MIA)), "a misjudged call")
        if not blind:
            self.revealed.append((self.round, claimant, dice_of(shown)))
        self.announcements.append([f"{self.seats[caller] or ''} calls Liar!", f" {shown}. "])
        self._lose(loser, cost)

    def _bid_placed(self, seat: int, bid: list[int]) -> None:
        require(self._is_raise(bid), f"an illegal bid of {bid}")
        self._pass_on(["BidPlaced", seat, bid])

    def _cups_lifted(self, caller: int, claim: list, cups: list[list[int]], count: int, loser: int) -> None:
        require(claim == self.claim, "an illegal call")
        require([len(cup) for cup in cups] == [CUP * bool(left) for left in self.lives], "dice are missing")
        _, bidder, (quantity, face) = claim
        require(count == sum(cup.count(face) for cup in cups), "a miscount")
        require(loser == (caller if count >= quantity else bidder), "a misjudged call")
        shown = [(seat, cup) for seat, cup in enumerate(cups) if cup]
        self.revealed += [(self.round, seat, tuple(sorted(cup))) for seat, cup in shown]
        self.announcements.append(
            [f"{self.seats[seat] or ''}: {' '.join(map(str, cup))}" for seat, cup in shown]
        )
        self._lose(loser, 1)

    def _knocked_out(self, seat: int) -> None:
        require(not self.lives[seat], "a seat with lives left was knocked out")

    def _game_over(self, winners: list[int]) -> None:
        humans_left = any(player and left for player, left in zip(self.seats, self.lives, strict=True))
        require(self._must_end() or not humans_left, "the game ended early")
        require(
            winners == [n for n, left in enumerate(self.lives) if left == max(self.lives)], "wrong winners"
        )
        self.is_over = True

    def _out_of_reach(self, seat: int) -> None:
        """A player turned out to have no private chat, which changes nothing in the game."""

    _STEPS = {  # noqa: RUF012
        "Dealt": _dealt,
        "Rolled": _rolled,
        "Claimed": _claimed,
        "RolledForMia": _rolled_for_mia,
        "CupLifted": _cup_lifted,
        "BidPlaced": _bid_placed,
        "CupsLifted": _cups_lifted,
        "KnockedOut": _knocked_out,
        "GameOver": _game_over,
        "OutOfReach": _out_of_reach,
    }
