"""Which messages an outbox gives up when they come faster than they can go, and which it never does."""

from service.chat.messages import Card, Post, Secret
from service.store import keys
from service.store.codec import read_message
from service.store.inboxes import Work
from service.store.outboxes import EXPENDABLES, OUTBOX_LENGTH, UNPACED, Pace, Settlement, queueing
from tests.support.rig import posts_in

CHAT, OUTBOX = "tg:-1", keys.OUTBOX + "tg:-1"
GROUP_PACE = Pace(gap=1, steady_gap=4, burst=5)


def refusal(text):
    return Post(to=CHAT, text=[text], expendable=True)


def news(text):
    return Post(to=CHAT, text=[text], table="K7QM")


def commit(service, *messages):
    commands = [
        command for message in messages for command in queueing([message], service.store.clock(), True)
    ]
    service.store.inboxes.commit([Work(CHAT, "", 0, {}, commands)])


def waiting(service):
    return [read_message(entry).text[0] for entry in service.store.redis.lrange(OUTBOX, 0, -1)]


def take(service):
    [queued], _ = service.store.outboxes.take({"tg": (1, UNPACED)})
    return queued


def send_next(service):
    free_at = float(service.store.redis.hget(keys.PACE + CHAT, "free_at") or 0)
    service.store.clock.now = max(service.store.clock(), free_at)
    queued = take(service)
    service.store.outboxes.settle(Settlement(queued, "sent", pace=GROUP_PACE))
    return read_message(queued.entry).text[0]


def test_a_repeated_refusal_is_queued_only_once_the_first_is_on_its_way(service):
    commit(service, refusal("no"), news("rolled"), refusal("no"), news("rolled"))
    assert waiting(service) == ["no", "rolled", "rolled"]
    take(service)
    commit(service, refusal("no"), refusal("no"))
    assert waiting(service) == ["no", "rolled", "rolled", "no"]


def test_only_the_latest_refusals_wait(service):
    commit(service, news("reveal"), *(refusal(str(n)) for n in range(30)))
    assert waiting(service) == ["reveal", *map(str, range(30 - EXPENDABLES, 30))]


def test_a_full_outbox_drops_refusals_then_old_cards_then_answers_and_never_the_game(service):
    cards = [Card(to=CHAT, table="K7QM", text=[text]) for text in ("old card", "card")]
    commit(service, news("first"), Secret(to=CHAT, text=["dice"]), Post(to=CHAT, text=["answer"]), *cards)
    commit(service, refusal("no"), *[news("move")] * (OUTBOX_LENGTH - 6))
    for dropped in ({"no"}, {"old card"}, {"answer"}, set()):
        before = set(waiting(service))
        commit(service, news("move"))
        assert before - set(waiting(service)) == dropped
    assert waiting(service) == ["first", "dice", "card", *["move"] * (OUTBOX_LENGTH - 2)]


def test_refusals_make_way_for_the_game_as_the_flood_limit_nears(service):
    commit(service, refusal("a"), news("reveal"))
    assert [send_next(service), send_next(service)] == ["a", "reveal"]
    service.store.clock.now += 60
    commit(service, *map(refusal, "bcdefg"), news("post"), news("card"))
    assert [send_next(service) for _ in range(5)] == ["e", "f", "g", "post", "card"]
    commit(service, refusal("h"), news("notice"), refusal("i"))
    assert [send_next(service), send_next(service)] == ["notice", "i"]


def test_an_outbox_does_not_expire_while_a_turn_waits_for_its_notice(service):
    client = service.store.redis
    client.hset(keys.TABLE + "K7QM", "turns", ",7,")
    commit(service, news("reveal"))
    assert client.ttl(OUTBOX) > 0
    commit(service, Secret(to=CHAT, text=["your turn"], table="K7QM", turn=7, is_notice=True), news("later"))
    assert client.ttl(OUTBOX) == -1
    service.store.outboxes.settle(Settlement(take(service), "retry", wait=0))
    assert client.ttl(OUTBOX) == -1
    client.delete(keys.TABLE + "K7QM")
    service.store.outboxes.settle(Settlement(take(service), "retry", wait=0))
    assert client.ttl(OUTBOX) > 0


def test_a_bystander_who_types_every_second_does_not_hold_up_the_reveal(new_rig):
    with new_rig(flood_limits=True) as rig:
        group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo", started=False)
        for user, command in ((anna, "/mia"), (ben, "/join"), (anna, "/begin")):
            rig.chance.opener = 0
            user.say(command, group)
        anna.say("/say 43", group)
        for _ in range(40):
            cleo.say("/liar", group)
            rig.wait(1)
        seen = len(group.history)
        ben.say("/liar", group)
        for _ in range(9):
            cleo.say("/liar", group)
            rig.wait(1)
        assert any("Anna" in post.text and "43" in post.text for post in posts_in(group, seen))
