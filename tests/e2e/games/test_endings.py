"""The recap, rematches, standings and being forgotten."""

from tests.support.rig import HOUR, card_in, code_on


def play_out(rig, group, anna, ben):
    """Anna's bluff gets through, and Ben's is caught."""
    code = rig.deal(group, [anna, ben], "/mia lives=1", dice=[3, 1, 4, 1])
    for user, move in ((anna, "/say 43"), (ben, "/roll"), (ben, "/say 66"), (anna, "/liar")):
        user.say(move, group)
    return code


def test_the_recap_says_who_won_and_why_the_best_moment_and_the_season(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    code = play_out(rig, group, anna, ben)
    assert group.last.text.splitlines() == [
        f"🏆 Anna wins at table {code}!",
        "1. Anna ♥1 · rating 1082 (+82)",
        "2. Ben ♥0 · rating 956 (-44)",
        "The last player left wins.",
        "",
        "🎭 Boldest bluff: Ben, with 66 (had ⚃⚀ 41) in round 1.",
        "🔍 Best catch: Anna, who saw through it.",
        "🕶 Bluffs that got through: Anna 1.",
        "",
        "📅 Anna takes the lead in January. Ben is 126 points behind.",
    ]


def test_standings_count_a_game_only_once_it_is_over(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    play_out(rig, group, anna, ben)
    anna.say("/stats", group)
    standings = group.last.text
    assert standings.splitlines()[-4:-2] == [
        "1. Anna: rating 1082, won 1 of 1, bluffs 100%, right calls 100%",
        "2. Ben: rating 956, won 0 of 1, bluffs 100%",
    ]
    rig.deal(group, [anna, ben], dice=[5, 4])
    anna.say("/say 54", group)
    anna.say("/stats", group)
    assert group.last.text == standings
    ben.say("/stats")
    assert ben.chat.last.text == f"{standings}\n\nYour record: rating 956, won 0 of 1, bluffs 100%."


def test_a_stand_ins_moves_are_not_the_players(rig):
    group, anna, ben = rig.friends("Anna", "Ben")
    rig.deal(group, [anna, ben], "/mia lives=1")
    rig.wait(4 * HOUR + 1)
    ben.say("/liar", group)
    anna.say("/stats")
    assert "of 1" in anna.chat.last.text and "bluffs" not in anna.chat.last.text


def test_one_tap_deals_a_rematch_with_the_latecomer(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    code = rig.deal(group, [anna, ben], "/mia lives=1 lille")
    cleo.say("/join", group)
    assert "seat in the rematch" in cleo.chat.last.text and "In the rematch: Cleo" in card_in(group).text
    anna.say("/say 43", group)
    ben.say("/liar", group)
    recap = group.last
    ben.tap(recap, "Rematch")
    table = rig.table(code_on(card_in(group)))
    assert [seat.name for seat in table.seats] == ["Anna", "Ben", "Cleo"]
    assert (table.status, table.options) == ("playing", rig.table(code).options)
    assert table.code in anna.tap(recap, "Rematch").answer.text


def test_forget_erases_a_player_from_every_record(rig):
    group, anna, ben = rig.friends("Anna", "Benedikta")
    play_out(rig, group, anna, ben)
    code = rig.deal(group, [anna, ben])
    ben.say("/forget")
    assert "/forget all" in ben.chat.last.text and rig.table(code).status == "playing"
    ben.tap(ben.chat.last, "Forget me")

    redis = rig.store.redis
    stored = b"".join(
        key + redis.hget(key, "d")
        for kind in ("table", "player", "group")
        for key in redis.keys(f"dc:{kind}:*")
    )
    assert b"Anna" in stored and b"Benedikta" not in stored and str(ben.id).encode() not in stored
    assert rig.table(code).winners == (0,)


def test_a_game_won_by_removing_the_last_rival_does_not_count(rig):
    group, anna = rig.friends("Anna")
    for command in ("/mia", "/addbot", "/begin", "/kick Robo", "/stats"):
        anna.say(command, group)
    assert "No game has been finished" in group.last.text


def test_a_rematch_leaves_out_those_who_have_gone_since(rig):
    group, *users = rig.friends("Anna", "Ben", "Cleo", "Dora")
    rig.deal(group, users, "/mia lives=1")
    users[0].say("/say 43", group)
    users[1].say("/liar", group)
    users[2].leave(group)
    users[3].say("leave")
    users[0].say("/rematch", group)
    assert [seat.name for seat in rig.table().seats] == ["Anna", "Ben"]


def test_a_latecomer_is_seated_even_if_the_next_game_is_no_rematch(rig):
    group, anna, ben, cleo = rig.friends("Anna", "Ben", "Cleo")
    code = rig.deal(group, [anna, ben], "/mia lives=1")
    for user, command in ((cleo, "/join"), (anna, "/say 43"), (ben, "/liar"), (anna, "/liars")):
        user.say(command, group)
    assert "Seated: Anna, Cleo." in card_in(group).text
    ben.say(f"/join {code}")
    assert code_on(card_in(group)) in ben.chat.last.text
