"""What players are told about checking the dice."""

from engine import fair_dice
from service.chat.text import Span, Text, lines
from service.chat.translator import Translator, later
from service.chat.view_context import ViewContext
from service.table import history


def dice_promise(ctx: ViewContext) -> Text:
    """For the lobby, and for the start of a game that had none."""
    tr, table = ctx.tr, ctx.table
    if not history.is_recorded(table):
        return []
    if tr.can.draws_board:
        promise = later("🔒 After the game, the replay checks the dice against this seal: {hash}")
    else:
        promise = later(
            "🔒 After the game /replay shows every bluff, and /verify checks the dice "
            "against this seal: {hash}"
        )
    return lines(tr.say(promise, hash=Span(table.seeds[-1].commitment, "code")), _words(ctx))


def verification(ctx: ViewContext) -> Text:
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
            "Every roll comes from a secret seed, and this is its seal, a SHA-256: {hash}In the lobby, "
            "/shake WORD mixes a word of yours into the dice. After the game, /verify shows the seed and "
            "every roll."
        )
    restored = later("The game was restored from a backup, and went on with a new seal: {hash}")
    return lines(
        tr.say(template, hash=["\n", first, "\n"]),
        _words(ctx),
        *(tr.say(restored, hash=seal) for seal in later_seals),
    )


def verdict(tr: Translator, proof: history.Proof) -> Text:
    seeds = [*proof.earlier, proof]
    if all(fair_dice.holds(each.commitment, each.seed, each.words, each.rolls) for each in seeds):
        return tr.say("✅ I have checked: every roll matches the seal.")
    return tr.say("❌ I have checked, and the rolls do not match the seal.")


def _words(ctx: ViewContext) -> Text:
    words = " ".join(ctx.table.words)
    return ctx.tr.say("Shaken with: {words}", words=Span(words, "code")) if words else []
