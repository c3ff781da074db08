"""Going away, plans, votes and latecomers."""

from tests.support.rig import DAY, HOUR, MINUTE, card_in, is_prompt, posts_in


def test_the_others_can_begin_pause_and_abandon_when_the_opener_has_vanished(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    anna.say("/mia", group)
    for user, command in ((ben, "/join"), (cleo, "/join"), (cleo, "/begin"), (ben, "/pause")):
        user.say(command, group)
    assert rig.table().status == "paused"
    ben.say("/abandon", group)
    assert "1 of 2 votes" in card_in(group).text
    assert "already voted" in ben.tap(card_in(group), "Yes, end the game").answer.text
    cleo.tap(card_in(group), "Yes, end the game")
    assert rig.table().status == "paused"  # The deciding vote is asked about first.
    cleo.tap(cleo.chat.last, cleo.chat.last.labels[-1])
    assert "abandoned" in group.last.text


def test_a_table_waits_for_a_silent_player_once_and_sleeps_when_all_are_away(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    dave = rig.twilio.phone("+12025550123")
    anna.say("/liars quiet=off", group)
    code = rig.table().code
    ben.say("/join", group)
    dave.text(f"JOIN {code} Dave")
    rig.chance.opener = 2
    anna.say("/begin", group)
    rig.wait(4 * HOUR + 1)
    texts = len(dave.inbox)
    anna.say("/liar", group)
    for _ in range(2):
        rig.wait(5)
        table = rig.table()
        assert table.turn.seat != 2
        if not table.game.claims:
            (anna, ben)[table.turn.seat].say("/bid 1 1", group)

    rig.wait(DAY)
    moves, seen = rig.table().moves, len(group.history)
    assert rig.table().status == "asleep"
    assert sum("the table sleeps" in post.text for post in posts_in(group) if not post.labels) == 1
    rig.wait(5 * DAY)
    assert (rig.table().moves, len(group.history), len(dave.inbox)) == (moves, seen, texts)

    ben.tap(card_in(group), "I'm back")
    assert rig.table().status == "playing"


def test_away_covers_every_table_and_any_move_takes_them_all_back(rig):
    first, anna, ben = rig.friends("Anna", "Ben")
    second = rig.telegram.group("Work", anna, ben)
    codes = [rig.deal(group, [anna, ben], "/mia@dicecup_bot", opener=1) for group in (first, second)]
    anna.say("/away")
    assert all(rig.table(code).seats[0].away for code in codes)
    ben.say("/say 31", first)
    anna.say("/roll", first)
    assert not any(rig.table(code).seats[0].away for code in codes)
    assert rig.table(codes[0]).moves == 2


def test_back_gives_an_account_of_what_the_stand_in_did(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/liars dice=1", dice=[1, 1], opener=1)
    anna.say("/away")
    ben.say("/bid 2 6", group)
    rig.wait(MINUTE)
    ben.say("/bid 2 5", group)
    rig.chance.dice = [1, 1]
    anna.say("/back")
    assert "Welcome back" in anna.chat.last.text
    assert "Anna can only call.\n\n🔔 Anna doubts Ben's 2 sixes" in anna.chat.bot_messages[-2].text


def test_three_plans_in_a_row_are_told_like_any_moves_and_ping_only_the_next_human(rig):
    users = [rig.telegram.user(name) for name in ("Anna", "Ben", "Cleo", "Dora", "Emil")]
    users[0].say("/new liars dice=6")
    for user in users[1:]:
        user.start(rig.table().code)
    rig.chance.opener = 0
    users[0].say("/begin")
    heard = [len(user.chat.bot_messages) for user in users]
    for planner in users[1:4]:
        planner.say("/plan auto")
    assert [len(user.chat.bot_messages) - n for user, n in zip(users, heard, strict=True)] == [0, 1, 1, 1, 0]

    users[0].say("1 1")
    assert users[0].chat.last.text.endswith("Waiting for Ben.")
    heard = [len(user.chat.bot_messages) for user in users]
    rig.wait(MINUTE)
    news = [user.chat.bot_messages[n:] for user, n in zip(users, heard, strict=True)]
    assert rig.table().moves == 4
    assert [[message.silent for message in told] for told in news] == [[True] * 3] * 4 + [[True, True, False]]
    assert [told.text.split()[0] for told in news[0]] == ["Ben", "Cleo", "Dora"]


def test_the_card_is_the_same_whether_or_not_a_plan_waits(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], dice=[3, 1])
    seen = len(group.history)
    ben.tap(card_in(group), "More…")
    assert "if this round reaches 65" in ben.tap(ben.chat.last, "Call 65+").answer.text
    assert len(group.history) == seen

    anna.say("/say 66", group)
    assert "👉 Ben ♥6 · by " in card_in(group).text
    rig.wait(20)
    assert "Ben doubts" in group.last.text and rig.table().seats[1].plan is None


def test_a_planner_with_no_private_chat_is_mentioned_like_anyone(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    ben.block()
    rig.deal(group, [anna, ben], dice=[3, 1])
    ben.tap_data(card_in(group), ":::plan call 65")
    anna.say("/say 66", group)
    assert rig.table().turn.auto_at and ben.id in card_in(group).mentions and not card_in(group).silent


def test_a_group_admin_needs_no_vote_and_no_seat(rig):
    group, anna, ben, cleo, admin = rig.friends("Anna", "Ben", "Cleo", "Admin")
    group.admins.append(admin)
    rig.deal(group, [anna, ben, cleo])
    admin.say("/kick Ben", group)
    assert rig.table().lives == (6, 0, 6)
    admin.say("/abandon", group)
    assert rig.table().ending == "abandoned"


def test_an_unreachable_seat_finds_its_menu_in_the_group(rig):
    group, anna, ben = rig.friends("Anna", "Ben", started=False)
    rig.deal(group, [anna, ben])
    ben.tap(card_in(group), "More…")
    ben.tap(group.last, "I'm away")
    assert "Ben (away)" in card_in(group).text


def test_a_move_takes_back_seats_lost_to_timeouts_at_other_tables(rig):
    first, anna, ben = rig.friends("Anna", "Ben")
    second = rig.telegram.group("Work", anna, ben)
    codes = [rig.deal(group, [anna, ben], "/mia@dicecup_bot") for group in (first, second)]
    rig.wait(4 * HOUR + 1)
    anna.say("/liar", first)
    assert not any(rig.table(code).seats[0].away for code in codes)


def test_away_typed_at_someone_elses_table_covers_my_own_and_back_brings_the_prompt(rig):
    first, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    second = rig.telegram.group("Work", anna, ben, cleo)
    rig.deal(second, [ben, cleo], "/mia@dicecup_bot")
    code = rig.deal(first, [anna, ben])
    ben.say(f"{code} away")
    anna.say("/away", second)
    assert rig.table(code).status == "asleep"
    anna.say("/back")
    assert is_prompt(anna.chat.last) and "Odds" in anna.chat.last.labels
