"""Which replies an outbox may merge or drop when it is behind."""

from tests.support.memory_app import GROUP, MemoryApp


def expendable(messages):
    return [message.expendable for message in messages]


def test_refusals_and_hints_are_expendable_but_not_answers_in_private():
    app = MemoryApp(1)
    assert expendable(app.say("tg:1", "/liar", group=GROUP)) == [True]
    assert expendable(app.say("tg:1", "/join K7QM")) == [True]
    assert expendable(app.say("tg:1", "nonsense")) == [True]
    for question in ("/help", "/games", "/name Anna"):
        assert expendable(app.say("tg:1", question)) == [False]


def test_the_text_with_the_carriers_notice_is_never_expendable():
    app = MemoryApp(1)
    assert expendable(app.say("sms:+12025550123", "join K7QM")) == [False]
    assert expendable(app.say("sms:+12025550123", "join K7QM")) == [True]
