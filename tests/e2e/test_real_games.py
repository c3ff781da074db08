"""Whole games through the real processes, a real Redis, and the providers' clients over HTTP."""

import re
import signal
import subprocess

import pytest

from tests.support import transcripts
from tests.support.cluster import DICECUP, Cluster
from tests.support.fakes.telegram import FakeTelegram
from tests.support.fakes.twilio import FakeTwilio
from tests.support.rig import card_in
from tests.support.waiting import PATIENCE, until


class Host:
    def __init__(self, cluster, telegram, twilio):
        self.cluster, self.telegram, self.twilio = cluster, telegram, twilio
        self.earlier, self.was_killed = set(), False

    def until(self, predicate):
        return until(predicate, explain=self.telegram.lately)

    def table(self, condition=lambda table: True):
        """Waits for the only table that matters to meet the condition."""

        def found():
            tables = [table for table in self.cluster.tables() if table["code"] not in self.earlier]
            return tables and condition(tables[0]) and tables[0]

        return self.until(found)

    def gather(self, players, options):
        self.earlier = {table["code"] for table in self.cluster.tables()}
        players[0].send(f"new {options} quiet=off")
        code = self.table()["code"]
        for count, player in enumerate(players[1:], 2):
            player.join(code)
            self.table(lambda table, count=count: len(table["seats"]) == count)
        players[0].send("begin")
        return self.table(lambda table: table["status"] == "playing")

    def play(self, players):
        by_name = {player.name: player for player in players}
        while (table := self.table(lambda t: t["status"] == "finished" or t["turn"] in by_name))["turn"]:
            by_name[table["turn"]].take_turn(table)
        return table


class Player:
    """Raises by the least that is allowed, and calls once the claims get high."""

    def __init__(self, host, name):
        self.host, self.name, self.read = host, name, 0

    def take_turn(self, table):
        self.host.until(self.has_prompt)
        claim = table["claim"]
        if claim and (claim not in ("43", "54") if table["game"] == "mia" else claim[0] > "2"):
            moves = ["liar"]
        elif table["game"] == "mia":
            moves = ["roll", {"43": "say 54", "54": "say 62"}[claim]] if claim else ["say 43"]
        else:
            moves = [f"bid {int(claim[0]) + 1 if claim else 1} 4"]
        for made, move in enumerate(moves, table["moves"] + 1):
            self.move(move)
            self.host.table(lambda now, made=made: now["moves"] >= made)

    def has_prompt(self):
        """Whether a notice has come that was not yet acted on."""
        notices = self.notices()
        is_new, self.read = len(notices) > self.read, len(notices)
        return is_new

    def move(self, move):
        self.send(move)


class Typist(Player):
    def __init__(self, host, name, group, starts_bot=True):
        super().__init__(host, name)
        self.user, self.group = host.telegram.user(name), group
        group.members.append(self.user)
        if starts_bot:
            self.user.start()
            host.until(lambda: self.user.chat.last)

    def send(self, text):
        command, _, rest = text.partition(" ")
        self.user.say(f"/{command}@dicecup_bot {rest}", self.group)

    def join(self, code):
        self.send("join")

    def notices(self):
        return [sent for sent in self.user.chat.bot_messages if "Your turn" in sent.text and not sent.silent]


class Tapper(Typist):
    """Never opens the private chat, and types nothing once the table is open."""

    def __init__(self, host, name, group):
        super().__init__(host, name, group, starts_bot=False)
        self.mentions = set()

    def send(self, text):
        self.tap("Begin") if text == "begin" else super().send(text)

    def join(self, code):
        self.tap("Join")

    def notices(self):
        sent = (change.message for change in list(self.group.history) if change.kind == "send")
        self.mentions |= {message.id for message in sent if self.user.id in message.mentions}
        return self.mentions

    def tap(self, label):
        card = self.host.until(
            lambda: next((m for m in self.group.bot_messages[::-1] if label in m.labels), None)
        )
        tap = self.user.tap(card, label)
        return self.host.until(lambda: tap.answer).text

    def move(self, move):
        match move.split():
            case ["say", rank]:
                self.tap("My dice")
                self.tap(rank)
            case ["bid", quantity, _]:
                self.tap("My dice")
                self.tap(f"{quantity}×")
                self.tap("⚃ 4")
            case [word]:
                self.tap({"roll": "Roll", "liar": "Liar!"}[word])


class Texter(Player):
    def __init__(self, host, name, number):
        super().__init__(host, name)
        self.phone = host.twilio.phone(number, name)
        self.phone.text(f"Name {name}")

    def send(self, text):
        assert self.phone.text(text.removeprefix("say ").removeprefix("bid ").capitalize()).status == 200

    def join(self, code):
        self.send(f"join {code}")

    def notices(self):
        return [text for text in self.phone.inbox if re.search("You open|or LIAR", text.body)]


@pytest.fixture
def host(tmp_path, redis_url):
    with FakeTelegram() as telegram, FakeTwilio() as twilio:
        settings = {"REDIS_URL": redis_url, "DICECUP_RATE_LIMITS": "off"}
        with Cluster(tmp_path, telegram, twilio, **settings) as cluster:
            cluster.start("web", "worker")
            yield (host := Host(cluster, telegram, twilio))
            assert cluster.kill(signal.SIGTERM) == [0, 0]
            logs = cluster.logs()
            assert "level=error" not in logs and "Traceback" not in logs
            assert not any(
                secret in logs for secret in (telegram.token, twilio.auth_token, "2025550", "Your dice")
            )
            # After a kill, a call that was in flight is made again, and may be refused as done already.
            refused = [call for call in telegram.refusals if call.status != 403 and not host.was_killed]
            assert refused == [] == twilio.refusals


def finish(host, name, players):
    table = host.play(players)
    assert table["winners"]
    for player in players:
        if isinstance(player, Texter):
            host.until(lambda player=player: table["code"] + "!" in player.phone.last.body)
        else:
            host.until(lambda player=player: table["code"] + "!" in player.group.last.text)
    if name:
        transcripts.keep(name, host.telegram.transcript(host.twilio, times=False))
    host.telegram.entries.clear()
    host.twilio.entries.clear()


def test_three_players_finish_both_games_by_typing_and_by_buttons_alone(host):
    for kind, kept in ((Typist, {"liars": "liars_by_typing"}), (Tapper, {"mia": "mia_by_buttons"})):
        group = host.telegram.group("Friends")
        players = [kind(host, name, group) for name in ("Anna", "Ben", "Cleo")]
        for game, lives in (("mia", 2), ("liars", 1)):
            host.gather(players, f"{game} lives={lives}")
            finish(host, kept.get(game), players)


def test_text_players_finish_games_beside_telegram_players_and_alone(host):
    group = host.telegram.group("Friends")
    dave = Texter(host, "Dave", "+12025550123")
    mixed = [Typist(host, "Anna", group), Tapper(host, "Ben", group), dave]
    for game, lives in (("mia", 2), ("liars", 1)):
        host.gather(mixed, f"{game} lives={lives}")
        finish(host, f"{game}_with_sms", mixed)
    alone = [dave, Texter(host, "Erin", "+12025550124"), Texter(host, "Finn", "+12025550125")]
    host.gather(alone, "mia lives=2")
    finish(host, "mia_by_sms_alone", alone)


def test_killing_everything_mid_turn_loses_nothing_and_a_silent_player_is_stood_in_for(host):
    group = host.telegram.group("Friends")
    players = {name: Tapper(host, name, group) for name in ("Anna", "Ben", "Cleo")}
    table = host.gather(list(players.values()), "mia")
    players[table["turn"]].take_turn(table)
    roller = players[host.table()["turn"]]
    host.until(roller.has_prompt)
    rolled = roller.tap("Roll")
    host.cluster.kill()
    host.was_killed = True
    roller.user.say("/say@dicecup_bot 11", group)
    host.cluster.start("web", "worker")
    follower = players[host.table(lambda table: table["claim"] == "11")["turn"]]
    host.until(follower.has_prompt)
    follower.tap("Liar!")
    host.until(lambda: any(f"{rolled[-5:]}." in message.text for message in group.bot_messages))

    other = host.telegram.group("Others")
    silent, keen = Typist(host, "Emil", other), Typist(host, "Fay", other)
    host.gather([silent, keen], "liars turn=6s lives=6")
    keen.send("plan auto")
    host.table(lambda table: table["seats"][0]["away"])
    host.until(lambda: "stand-in takes the seat" in silent.user.chat.last.text)
    assert "Still your turn" in silent.user.chat.bot_messages[-2].text


def test_serve_polls_telegram_and_keeps_its_games_in_the_embedded_store(tmp_path):
    with FakeTelegram() as telegram, Cluster(tmp_path, telegram, polling=True, PATH="/nowhere") as cluster:
        anna = telegram.user("Anna")
        group = telegram.group("Friends", anna)
        cluster.start("serve")
        anna.say("/liars@dicecup_bot", group)
        until(lambda: group.last)
        cluster.kill()
        anna.say("/addbot@dicecup_bot", group)
        cluster.start("serve")
        until(lambda: "Anna, Robo" in card_in(group).text)
        assert cluster.kill(signal.SIGTERM) == [0]


@pytest.mark.parametrize("game", ["mia", "liars"])
def test_play_reads_piped_lines_to_the_end_of_a_game(tmp_path, game):
    typed = "\ufeffLiar!\r\n\r\n1 1\r\nroll\r\nmia\r\n" * 100
    command = [DICECUP, "play", game, "lives=1"]
    played = subprocess.run(
        command, input=typed.encode(), capture_output=True, cwd=tmp_path, timeout=PATIENCE
    )
    assert (played.returncode, played.stderr) == (0, b"") and " at table " in played.stdout.decode()
    assert "🏆" in played.stdout.decode()


def test_play_names_a_bad_option(tmp_path):
    played = subprocess.run([DICECUP, "play", "mia", "livs=2"], capture_output=True, text=True, cwd=tmp_path)
    assert played.returncode == 2 and "Did you mean lives" in played.stderr
