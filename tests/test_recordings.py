"""Seeded runs of random input must leave the same bytes in the store: every record, log entry and message.

Input goes in, and messages come out, in their stored form, so this knows nothing of the code in between.
RECORDINGS=folder keeps each run's text, to compare two versions; REWRITE_RECORDINGS=1 accepts a change.
"""

import hashlib
import json
import os
from pathlib import Path
from random import Random

import msgspec
import pytest

from engine.games import Game
from engine.moves import Bid, Blind, Call, Claim, Roll
from service.channels.registry import Settings
from service.store.connection import open_backend
from service.wiring import Service
from workers.advance import Advancer

DIGESTS = Path(__file__).with_name("recordings")
GROUPS = ["tg:-100", "tg:-100", "tg:-100", "tg:-200"]
PLAYERS = [
    "tg:1",
    "tg:2",
    "tg:3",
    "tg:4",
    "sms:+12025550123",
    "sms:+4915112345678",
    "web:a",
    "web:b",
    "term:me",
]
NAMES = ["Alex", "Alex", "W" * 64, "🎲", "{name}", "李小龍", "Bën <3", ""]
TABLES = (
    "mia|liars|mia lives=2|liars dice=2|mia norepeat|mia norepeat higher lives=3|mia danish survivor lives=2|"
    "mia german|liars classic dice=2|liars wild lives=1|liars classic timeout=penalty|mia quick|"
    "mia timeout=wait|liars turn=3m ends=10m|mia live|mia timeout=penalty turn=20m|liars slow quiet=off"
)
COMMON = "join|join|join {code}|join {code} {name}|begin|back|back|resume|rematch|status|new {table}"
RARE = (
    "new|new mia livs=2|new mia wild|new mia live|addbot|addbot hard|set lives=1|set live|set x|set quick|"
    "set classic lives=2|set lives=99|set default|options|options|roll|liar|blind|truth|54|mia|31|77|3 5|35|"
    "1 1|3 7|99 2|qty 2|qty 1|qty 99|face 6|listen|again|again|plan|plan auto|plan off|plan call 61|"
    "plan call 2 3|plan call 77|away|pause|leave|kick|kick #2|kick #1|kick alex|abandon|dice|games|"
    "stats|rules|"
    "rules liars|{code} rules|help|/start|/start {code}|timezone|timezone Tokyo|timezone Berln|quiet|"
    "quiet 13-23|quiet 1-23|quiet x|quiet off|language|language {language}|name {name}|name|"
    "forget|forget all|"
    "{code} status|{code} leave|{code} liar|{code} new mia|{code} away|join X9XX|lair|roll 54|/bid|hello||?"
)

DRAIN = """
local found = {}
for _, key in ipairs(redis.call('KEYS', 'dc:*')) do
  local kind = string.match(key, '^dc:(%a+)')
  if kind == 'outbox' or kind == 'log' or kind == 'aside' then
    found[key] = redis.call('LRANGE', key, 0, -1)
    redis.call('DEL', key)
  elseif kind == 'table' or kind == 'player' or kind == 'group' then
    found[key] = {redis.call('HGET', key, 'd'), redis.call('TTL', key) > 0}
  end
end
return cjson.encode(found)
"""


def typed(move):
    if isinstance(move, Claim):
        return f"say {move.rank}"
    if isinstance(move, Bid):
        return f"bid {move.quantity} {move.face}"
    return {Roll(): "roll", Call(): "liar", Blind(): "blind"}[move]


class Run:
    def __init__(self, service, seed):
        self.redis, self.chance = service.store.redis, Random(seed)
        self.advancer, self.language = Advancer(service, Random(seed)), ("en", "de", "da")[seed % 3]
        self.lines, self.buttons, self.seen, self.tables, self.count = [], [], {}, {}, 0

    def put(self, inbox, what, now):
        self.count += 1
        self.lines.append(f"> {inbox} {what}")
        self.redis.rpush(f"dc:inbox:{inbox}", json.dumps([1, now, f"in{self.count}", what], separators=",:"))
        self.redis.zadd("dc:ready", {inbox: now}, nx=True)

    def work(self, now):
        while self.advancer.step().is_busy:
            pass
        for name, rows in sorted(json.loads(self.redis.eval(DRAIN, 0)).items()):
            if name.startswith(("dc:outbox:", "dc:log:", "dc:aside")):
                for raw in rows:
                    self.note(name, raw, now)
            elif self.seen.get(name) != rows[0]:
                self.seen[name] = rows[0]
                self.lines.append(f"{name} {rows[1]} {rows[0]}")
        codes = [code.decode() for code in self.redis.zrange("dc:tables", 0, -1)]
        self.tables = {code: json.loads(self.seen[f"dc:table:{code}"]) for code in codes}
        self.lines.append(str(self.redis.zrange("dc:timers", 0, -1, withscores=True)))

    def note(self, name, raw, now):
        if name.startswith("dc:outbox:"):
            _, _, _, code, turn, flags, message = json.loads(raw)
            raw = raw.split(",", 2)[2]
            self.buttons += [button[1] for row in message.get("buttons", ()) for button in row if button[1]]
            if "n" in flags and self.chance.random() < 0.95:
                self.redis.hset(f"dc:table:{code}", "told", f"{turn} {now}")
        self.lines.append(f"{name} {raw}")

    def random_input(self, now):
        chance, luck = self.chance, self.chance.random()
        open_tables = [table for table in self.tables.values() if "ending" not in table]
        table = chance.choice((chance.random() < 0.9 and open_tables) or [*self.tables.values()] or [{}])
        player, group, code = chance.choice(PLAYERS), chance.choice(GROUPS), table.get("code", "K7QM")
        if luck < 0.02:
            states = ["opted_in", "opted_in", "opted_out", "undelivered"]
            state = chance.choice(states if player.startswith("sms") else ["open", "open", "closed"])
            return player, {"type": "Reach", "player": player, "state": state}
        if luck < 0.035:
            what = chance.choice(["lost", "found", "found", "member_left", "moved"])
            subject = {"member_left": player, "moved": f"{group}9", "found": "de"}.get(what, "")
            return group, {"type": "GroupNews", "group": group, "what": what, "subject": subject}
        if luck < 0.037:
            return code, {"type": "ForTable", "what": "close"}
        seated = [seat["player"] for seat in table.get("seats", ()) if "player" in seat]
        player = chance.choice(seated) if seated and chance.random() < 0.4 else player
        text = chance.choice((COMMON if chance.random() < 0.45 else RARE).split("|"))
        mover = table["seats"][table["turn"]["seat"]].get("player") if "turn" in table else None
        if luck < 0.5 and mover:
            moves = msgspec.convert(table["game"], Game).view(None).legal_moves()
            move = typed(chance.choice([*moves[:3], moves[-1], chance.choice(moves)]))
            player, text = mover, chance.choice([f"{code} {move}", f"{code} {move}", move])
        text = text.format(
            code=code,
            name=chance.choice(NAMES),
            language=chance.choice(["en", "de", "da"]),
            table=chance.choice(TABLES.split("|")),
        )
        said = {"type": "Said", "player": player, "zone": chance.choice([None, None, "Europe/Berlin"])}
        said["is_flood"] = chance.random() < 0.003
        if not player.startswith("sms"):
            said |= {"name": chance.choice(NAMES), "language": self.language}
        if player.startswith("tg") and chance.random() < 0.65:
            said |= {"group": group, "topic": chance.choice([None] * 12 + [7])}
            said |= {"is_admin": chance.random() < 0.1, "is_anonymous": chance.random() < 0.02}
            said |= {"is_addressed": chance.random() < 0.5, "sent": now - chance.choice([0] * 20 + [9000])}
        inbox = said.get("group", player)
        if luck > 0.8 and self.buttons and not player.startswith("sms"):
            code, stamp, turn, text = chance.choice(self.buttons[-80:]).split(":", 3)
            said["tap"] = f"t{self.count}" if player.startswith("tg") else None
            if code:
                said["target"], inbox = [code, stamp, int(turn)], chance.choice([code, code, inbox])
        return inbox, said | {"text": text}


@pytest.mark.parametrize("seed", range(24))
def test_a_seeded_run_stores_the_recorded_bytes(redis_url, seed):
    now = [1_799_751_600.0]
    hosted = {
        "public_url": "https://dicecup.example",
        "telegram_bot_token": "1:token",
        "twilio_account_sid": "AC1",
        "twilio_auth_token": "token",
        "twilio_from_number": "+12025550100",
        "allowed_chats": "-100,1,2,3" if seed % 5 == 0 else None,
        "timezone": "Europe/London" if seed % 7 == 0 else None,
    }
    settings = Settings(redis_url=redis_url, browser=seed % 8 != 1, **({} if seed % 8 == 7 else hosted))
    with open_backend(settings) as backend:
        run = Run(Service(settings, backend, clock=lambda: now[0]), seed)
        run.redis.set("dc:memo:telegram:username", '"dicecup_bot"')
        for step in range(400):
            for _ in range(run.chance.choice([1, 1, 1, 1, 3])):
                run.put(*run.random_input(now[0]), now[0])
            run.work(now[0])
            end = (
                now[0]
                + run.chance.choice([0, 0, 2, 2, 2, 30, 30, 600, 3 * 3600])
                + 40 * 86400 * (step == 399)
            )
            if run.chance.random() < 0.01:
                run.redis.rpush("dc:outages", f"{now[0]} {end}")
                now[0] = end
            for _ in range(12):
                due = run.redis.zrange("dc:timers", 0, 0, withscores=True)
                if not due or due[0][1] > end:
                    break
                now[0] = max(now[0], due[0][1]) + 0.001
                run.work(now[0])
            now[0] = max(now[0], end)
    text = "\n".join(run.lines) + "\n"
    if folder := os.environ.get("RECORDINGS"):
        Path(folder, f"{seed}.txt").write_text(text, "utf-8")
    digest, kept = hashlib.sha256(text.encode()).hexdigest() + "\n", DIGESTS / f"{seed}.sha256"
    if os.environ.get("REWRITE_RECORDINGS"):
        kept.write_text(digest)
    assert digest == kept.read_text()
