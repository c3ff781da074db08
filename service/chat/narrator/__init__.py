"""The narrator turns a step at a table into messages. It does no I/O, and changes only the read state.

How it works
------------
1. Who (`who.py`). One table says which seats an event concerns, and how urgent it is for them.
2. Where (`where.py`). One function picks a person's device for an urgency. A `Reader` holds its answers:
   where they are told, and where they are rung. The two differ only for a closed page with push.
3. Words. One renderer for each kind of device, all built from the views and from `parts.py`:

   | Renderer   | For                      | Sends                                                          |
   |------------|--------------------------|----------------------------------------------------------------|
   | `chat.py`  | A private chat           | One message a step, and the result. Edits an outdated prompt   |
   | `text.py`  | A phone                  | One text, and only when it must. Other news rides with that    |
   | `board.py` | A page, app or terminal  | The news, alerts and the whole table, after every step         |
   | `group.py` | The table's group        | A live card and silent posts. The lobby and the result ring    |
   | `inline.py`| An inline message        | Edits of that one card. Nothing rings                          |

News that is not worth a message yet waits in the read state, which counts how much each seat has heard.
A `Share` (`share.py`) is what one seat has coming: its unheard news, its answer and its prompt. It also
holds a message back, for the night or until a run of moves is over, and the table's timer brings it later.

A notice (`notices.py`) is a message of its own about one thing, such as a vote. It has a subject, by which
it is taken back once it is no longer true. Features send theirs through `app/notices.py`.

Every device gets a game's result from `parts.result` and `parts.picture`. All that a group is sent besides
its card and the result comes from `_posts` in `group.py`.

`lobby.py` speaks before the deal, `talk.py` passes on table talk, and `lessons.py` picks what to teach.
"""

from collections.abc import Sequence

from service.chat.messages import Message
from service.chat.narrator import board, chat, notices
from service.chat.narrator.audience import VISIT_WAIT, Audience
from service.chat.narrator.group import group_messages
from service.chat.narrator.lessons import finish_teaching, forget_past_lessons
from service.chat.narrator.lobby import lobby_messages
from service.chat.narrator.share import Share
from service.chat.narrator.text import text_messages
from service.table.events import Finished, Gone, GotThrough, OptionsChanged, TableEvent, TurnNotice, news_in


def narrate(audience: Audience) -> list[Message]:
    """All that a step brings to the table's group, to its players, and to anyone who has just left it."""
    table, events, state = audience.table, audience.events, audience.read_state
    _note(audience, events)
    messages = group_messages(audience, audience.group) if audience.group else []
    for player in audience.players:
        messages += _to_player(audience, player)
    for event in events:
        if type(event) is Gone:
            messages += _to_leaver(audience, event)
    for number, seat in enumerate(table.seats):
        if seat.left or not seat.player:
            state.forget_seat(number)
    has_stale = state.is_card_stale or state.stale_prompts
    state.edits_due_at = (state.edits_due_at or audience.now + VISIT_WAIT) if has_stale else None
    forget_past_lessons(table, state)
    if Finished in audience.kinds:
        finish_teaching(audience)
    return messages


def _note(audience: Audience, events: Sequence[TableEvent]) -> None:
    """Add the step to the read state."""
    table, state = audience.table, audience.read_state
    state.add(news_in(events), len(table.cups.games) if table.cups else 1)
    state.has_new_options |= OptionsChanged in audience.kinds
    for event in events:
        if type(event) is GotThrough:
            state.believed[event.seat] = event.claim
    for turn in table.turns:
        if turn.notice_repeated and turn.seat in state.listened and TurnNotice(turn.seat) in events:
            state.listened.remove(turn.seat)  # An earlier notice did not arrive, and nor did its claim.


def _to_player(audience: Audience, player: str) -> list[Message]:
    table, reader = audience.table, audience.readers[player]
    if (seat := table.seat_of(player)) is None:
        return board.follow(audience, player, None)
    to = Share(audience, reader, seat)
    can, state = to.tr.can, audience.read_state
    messages: list[Message] = []
    if not to.device.reachable:
        to.mark_heard()
    elif not (table.cups or table.ending):
        messages += lobby_messages(to)
    elif not can.draws_board:
        messages += text_messages(to) if can.metered else chat.chat_messages(to)
    if reader.screens:
        messages += board.follow(audience, player, to)
    if seat in state.prompted_after:
        messages += chat.close_prompt(to)
    if table.votes or seat in state.notices:
        messages += [*notices.about_votes(to), *notices.outdated(to)]
    return messages


def _to_leaver(audience: Audience, gone: Gone) -> list[Message]:
    reader, seats = audience.readers[gone.player], audience.table.seats
    messages = notices.removal(audience, reader) if gone.is_removed else []
    for to in (Share(audience, reader, n) for n, seat in enumerate(seats) if seat.player == gone.player):
        messages = [*chat.close_prompt(to), *notices.outdated(to), *messages]
    return messages + [board.drawn(audience, gone.player, each) for each in reader.screens if each.reachable]
