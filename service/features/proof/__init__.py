"""`/verify`: the seal of a table's dice and, once the game is over, the proof that it held."""

import msgspec
from msgspec import Struct

from engine import fair_dice
from service.app.feature import CommandSpec, Feature
from service.app.requester import Requester
from service.chat.messages import Post
from service.chat.parser.vocabulary import Word
from service.chat.text import Span, Text, lines
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.table import history
from service.table.model import Table


class Verify(Struct, frozen=True):
    pass


def _show_proof(requester: Requester, table: Table, command: Verify) -> None:
    """Answer with the seal. After the game add our own check, and the proof as a link or else a file."""
    context, player, tr = requester.context, requester.player, requester.tr
    text = _verification(context.view_context(table, player), not requester.is_button)
    may_post = player.id in table.players() and not requester.is_inline
    if not (history.is_disclosed(table) and (proof := history.proof_of(table, context.history(table.code)))):
        requester.reply_in_place(text, may_post=may_post)
        return
    text = lines(_verdict(tr, proof), text)
    if site := context.deployment.public_url or context.deployment.channel(player.address).local_url():
        url = f"{site}/proof/{table.code}"
        link = Span(url, "link", url)
        how = tr.say("To check without trusting me, save {link} and run dicecup verify on it.", link=link)
        requester.reply_in_place(lines(text, how), may_post=may_post)
    elif tr.can.sends_files and (player.reachable or may_post or not requester.tap):
        is_private = requester.in_private or (requester.tap and player.reachable)
        to, topic = (
            (player.address, None) if is_private else (requester.input.group or "", requester.input.topic)
        )
        file = f"{table.code}.json", msgspec.json.encode(proof).decode()
        text = lines(text, tr.say("Run dicecup verify on this file."))
        requester.pop_up([])
        context.send(Post(to=to, topic=topic, text=text, file=file, silent=True))
    else:
        requester.reply(text, may_post=False)


def _verification(ctx: ViewContext, was_typed: bool) -> Text:
    tr, table = ctx.tr, ctx.table
    if table.script is not None:
        return tr.say("A practice game's dice are arranged, so it has no proof.")
    if not history.is_recorded(table):
        return tr.say("This table's dice cannot be checked: that would show dice which stay secret here.")
    first, *later_seals = (Span(seed.commitment, "code") for seed in table.seeds)
    if history.is_disclosed(table):
        template = later(
            "Every roll came from a secret seed, which is now open. Its SHA-256 must be the seal from "
            "before the deal: {hash}That proves that nobody changed the dice, though not that the host "
            "never looked."
        )
    else:
        template = later(
            "🔒 Every roll comes from a secret seed, and this is its seal, a SHA-256: {hash}Keep it, and ask "
            "again after the game: the seed then proves that nobody changed the dice."
        )
    shaken = " ".join(table.marked_words)
    restored = later("The game was restored from a backup, and went on with a new seal: {hash}")
    return lines(
        tr.say(template, hash=["\n", first, "\n"]),
        tr.say("Shaken with: {words}", words=Span(shaken, "code")) if shaken else None,
        tr.say("/shake WORD mixes a word of yours into the dice.") if was_typed and not table.game else None,
        *(tr.say(restored, hash=seal) for seal in later_seals),
    )


def _verdict(tr: Translator, proof: history.Proof) -> Text:
    seeds = [*proof.earlier, proof]
    holds = all(fair_dice.holds(each.commitment, each.seed, each.words, each.rolls) for each in seeds)
    if holds and history.has_true_words(proof):
        return tr.say("✅ I have checked: every roll matches the seal.")
    return tr.say("❌ I have checked, and the rolls do not match the seal.")


_WORD = Word(
    later("/verify"), Verify(), manner="looks", help=later("Check that the dice are fair"), topic="lobby"
)
FEATURE = Feature(
    commands=[
        CommandSpec(
            Verify, [_WORD], at_table=_show_proof, seeks="shown", is_request=True, may_be_anonymous=True
        )
    ]
)
