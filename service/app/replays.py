"""`/replay` and `/verify`."""

from collections.abc import Sequence

import msgspec

from service.app.context import Context
from service.app.requester import Requester
from service.chat.messages import Post
from service.chat.text import Span, lines
from service.chat.views.proof import verdict, verification
from service.chat.views.replay import replay
from service.table.history import Entry, is_disclosed, proof_of
from service.table.model import Table


def entries_of(context: Context, table: Table) -> Sequence[Entry]:
    # A game begun in format 1 has no history of its start, but its latest news is still there.
    return context.history(table.code) if table.seeds else context.records.read_state(table.code).story


def show_replay(requester: Requester, table: Table, page: int) -> None:
    ctx = requester.context.view_context(table, requester.player)
    text, buttons = replay(ctx, entries_of(requester.context, table), page)
    requester.reply_in_place(text, buttons, may_post=requester.player.id in table.players())


def show_proof(requester: Requester, table: Table) -> None:
    context, tr = requester.context, requester.tr
    text = verification(context.view_context(table, requester.player))
    url = context.deployment.public_url or context.deployment.channel(requester.player.address).local_url()
    may_post = requester.player.id in table.players()
    proof = proof_of(table, context.history(table.code)) if is_disclosed(table) else None
    text = lines(verdict(tr, proof), text) if proof else text
    if proof is None:
        requester.reply_in_place(text, may_post=may_post)
    elif url:
        link = Span(f"{url}/proof/{table.code}", "link", f"{url}/proof/{table.code}")
        how = tr.say("To check without trusting me, save {link} and run dicecup verify on it.", link=link)
        requester.reply_in_place(lines(text, how), may_post=may_post)
    elif tr.can.sends_files and (requester.player.reachable or may_post or not requester.tap):
        file = f"{table.code}.json", msgspec.json.encode(proof).decode()
        is_private = requester.in_private or (requester.tap and requester.player.reachable)
        to = requester.player.address if is_private else requester.input.group or ""
        topic = None if is_private else requester.input.topic
        text = lines(text, tr.say("Run dicecup verify on this file."))
        requester.pop_up([])
        context.send(Post(to=to, topic=topic, text=text, file=file, silent=True))
    else:
        requester.reply(text, may_post=False)
