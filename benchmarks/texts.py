"""How many texts a game costs for each SMS seat: `python -m benchmarks.texts`."""

from random import Random

from engine import bots
from service.chat.gsm import segments
from service.chat.text import plain
from tests.support.friends import BETWEEN_CUPS, visit
from tests.support.memory_app import MemoryApp, typed

GAMES, SEATS = 100, 4
NAMES = ("Anna", "Ben", "Cleo", "Dave")


def play(options, seed, app=None):
    """One game among SMS seats who all answer at once. Returns the texts out, and how many came in.

    They are newcomers, unless they have played in this `app` before.
    """
    app, chance = app or MemoryApp(seed), Random(seed)
    players = [f"sms:+1202555012{n}" for n in range(SEATS)]
    sent = app.say(players[0], f"new {options} quiet=off", name=NAMES[0])
    [code] = [table.code for table in app.tables() if not table.ending]
    for player, name in zip(players[1:], NAMES[1:], strict=True):
        sent += app.say(player, f"join {code} {name}")
    sent += app.say(players[0], "begin")
    received = SEATS + 1
    while not (table := app.table(code)).ending:
        seat = table.turn.seat
        for turn in visit(lambda: app.table(code), seat):
            app.now += BETWEEN_CUPS
            while (current := (table := app.table(code)).turn_of(seat)) and current.number == turn.number:
                move = bots.choose("standin", table.cups.games[turn.cup].view(seat), table.notes, chance)
                sent += app.say(players[seat], typed(move))
                assert app.table(code).moves > table.moves, "the move was refused"
                received += 1
    return [plain(message.text) for message in sent], received


def segments_in_second_game(options, games=GAMES):
    """The mean for one seat, once its player has had the lessons."""
    total = 0
    for seed in range(games):
        app = MemoryApp(seed)
        play(f"{options} lives=3", seed, app)
        total += sum(map(segments, play(options, seed, app)[0]))
    return total / games / SEATS


def main():
    print("| Game | Texts sent | Segments sent | Texts received |\n|---|---|---|---|")
    for options in ("mia", "mia cups=each", "mia quick", "liars", "liars cups=each"):
        games = [play(options, seed) for seed in range(GAMES)]
        texts = [text for sent, _ in games for text in sent]
        totals = (len(texts), sum(map(segments, texts)), sum(received for _, received in games))
        print(f"| `{options}` | " + " | ".join(f"{total / GAMES / SEATS:.0f}" for total in totals) + " |")


if __name__ == "__main__":
    main()
