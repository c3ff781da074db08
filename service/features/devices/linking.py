"""`/link`: one device offers a code, another enters it, and nothing is linked until the first says yes."""

import re
from urllib.parse import urlsplit

from msgspec import Struct

from service.app import unlinking
from service.app.context import Context
from service.app.records import Player, Record
from service.app.requester import Requester
from service.chat.buttons import loose_button
from service.chat.commands import Command, Unclear
from service.chat.messages import Post
from service.chat.parser import words
from service.chat.parser.spelling import fold
from service.chat.parser.vocabulary import Typed
from service.chat.parser.zones import zone_label
from service.chat.question import Question
from service.chat.text import Span, Text, lines, paragraphs, sentences
from service.chat.translator import Translator
from service.features.devices import merging
from service.table.codes import new_link_code
from service.table.options import MINUTE

MOST_DEVICES = 8
LINK_KEPT = 10 * MINUTE
_CODE = re.compile(r"(?=.*[A-Z])(?=.*[0-9])[A-Z0-9]{6,12}")


class Link(Struct, frozen=True):
    """With neither a code nor an answer, it asks for a code."""

    code: str = ""
    answer: bool | None = None


class PendingLink(Record):
    """A code that one device has been given, for another to enter."""

    kind = "link"
    is_exported = False

    id: str
    """The code."""
    offered_at: str
    expires: float
    entered_at: str | None = None
    """Both are addresses. Once it has been entered, the code is spent."""
    awaits: list[str] = []
    """The players who have yet to say yes."""

    @property
    def kept_for(self) -> int:
        return LINK_KEPT


def read(typed: Typed) -> Command | None:
    value = fold(typed.value).strip(".!?")
    code = re.sub(r"[\s-]", "", value).upper()
    word, _, rest = value.partition(" ")
    answer, named = words.VOTES.get(word), rest.upper()
    if answer in ("yes", "no") and (not named or _CODE.fullmatch(named)):
        return Link(named, answer == "yes")
    if not code or _CODE.fullmatch(code) or (typed.slash and code.isalnum()):
        return Link(code)
    return Unclear("usage", "link") if typed.slash else None


def read_deep_link(payload: str) -> Link | None:
    return Link(payload.upper().removeprefix("LINK_")) if payload.lower().startswith("link_") else None


def run(requester: Requester, command: Link) -> None:
    if not requester.in_private:
        _refuse_in_group(requester, command)
    elif command.answer is not False and not unlinking.speaks_for_all(requester):
        requester.reply(
            requester.tr.say("Do that on your other device. A phone number can only unlink itself.")
        )
    elif command.answer is not None:
        _answer(requester, command)
    elif command.code:
        _enter(requester, command.code)
    else:
        _offer(requester)


def _refuse_in_group(requester: Requester, command: Link) -> None:
    """A code that a whole group has seen is no longer worth anything."""
    if link := _open_link(requester.context, command.code):
        requester.context.records.drop(link)
    requester.reply(requester.tr.say("Send that in our private chat."), may_post=False)


def _open_link(context: Context, code: str | None) -> PendingLink | None:
    link = context.records.get(PendingLink, code) if code else None
    return link if link and context.now < link.expires else None


def drop_link(context: Context, player: Player) -> None:
    """End the link that the player has offered or asked for, so that its record keeps no address."""
    if player.link_code and (link := context.records.get(PendingLink, player.link_code)):
        context.records.drop(link)


def _offer(requester: Requester) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    drop_link(context, player)
    player.link_code = code = new_link_code(context.chance)
    context.records.put(PendingLink(code, player.address, context.now + LINK_KEPT))
    urls = (channel.link_url(code) for channel in context.deployment.channels.values())
    url = next(filter(None, urls), None)
    if url:
        where = tr.say(
            "On your other device, within 10 minutes, send this to the bot, "
            "or enter it on the page under Settings, Devices:"
        )
    else:
        where = tr.say("On your other device, send me this within 10 minutes:")
    text = lines(
        where,
        [Span(f"LINK {code}", "code")],
        tr.say("Or open {link}", link=Span(url, "link", url)) if url else None,
    )
    warning = tr.say("It is for you alone. I will ask here before I link anything.")
    path = urlsplit(url)._replace(scheme="", netloc="").geturl() if url else None
    requester.pop_up([])
    context.send(Post(to=player.address, text=paragraphs(text, warning), qr=path))


def _enter(requester: Requester, code: str) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    if not requester.may_guess_code():
        return
    link = _open_link(context, code)
    owner = context.known_player_at(link.offered_at) if link else None
    if not (link and owner and owner.link_code == code and link.entered_at in (None, player.address)):
        player.wrong_codes.append(context.now)
        requester.reply(sentences(tr.say("That code is wrong, used or over 10 minutes old."), _try_again(tr)))
    elif owner is player:
        requester.reply(tr.say("That code is for another device. This one is yours already."))
    elif link.entered_at:
        requester.reply(_waiting(tr))
    elif refusal := _why_not(tr, owner, player):
        requester.reply(refusal)
    else:
        _ask(requester, link, owner)


def _try_again(tr: Translator) -> Text:
    if tr.can.draws_board:
        return tr.say("Get a new one on your first device.")
    return tr.say("Send /link on your first device for a new one.")


def _why_not(tr: Translator, owner: Player, other: Player) -> Text | None:
    if merging.share_a_game(owner, other):
        return tr.say("The two devices sit at the same game, so they can't be linked until that is over.")
    if sum(not each.part_of for each in (*owner.devices, *other.devices)) > MOST_DEVICES:
        return tr.say("One player has {n} devices at most. /unlink one first.", n=MOST_DEVICES)
    return None


def _ask(requester: Requester, link: PendingLink, owner: Player) -> None:
    """Ask the code's owner to confirm. Whoever entered it is asked too, if they have seats or devices."""
    context, player, tr = requester.context, requester.player, requester.tr
    has_own = not player.is_stranger or len(player.devices) > 1
    drop_link(context, player)
    link.entered_at, link.awaits = player.address, [owner.id, player.id] if has_own else [owner.id]
    player.link_code = link.id
    theirs = context.translator(owner, address=link.offered_at)
    question = theirs.say(
        "Your code was entered on another device ({device}). Is that yours? "
        "It would see your dice and play your seats.",
        device=_described(context, theirs, player, player.address),
    )
    _send_question(context, owner, link.offered_at, link, question)
    whose = tr.say("That code is from {device}.", device=_described(context, tr, owner, link.offered_at))
    requester.pop_up([])
    if has_own:
        question = tr.say("Is that you? It would see your dice and play your seats too.")
        _send_question(context, player, player.address, link, sentences(whose, question))
    else:
        not_you = None if tr.can.buttons else tr.say("If that is not you, send /link no.")
        buttons = [[loose_button(tr.words("That is not me"), f"link no {link.id}")]]
        context.send(Post(to=player.address, text=sentences(whose, _waiting(tr), not_you), buttons=buttons))


def _described(context: Context, tr: Translator, player: Player, address: str) -> Text:
    address = player.device(address).part_of or address
    label, name = context.deployment.device_label(tr, address), player.shown_name
    return (
        tr.say("{name}, {device}", name=Span(player.marked(name), "talk"), device=label) if name else [label]
    )


def _send_question(context: Context, player: Player, address: str, link: PendingLink, question: Text) -> None:
    tr, yes, no = context.translator(player, address=address), f"link yes {link.id}", f"link no {link.id}"
    player.question = Question(yes, context.now, if_no=no)
    buttons = [[loose_button(tr.words("Yes, link them"), yes, "success"), loose_button(tr.words("No"), no)]]
    how = None if tr.can.buttons else tr.say("Reply /link yes or /link no.")
    context.send(Post(to=address, text=sentences(question, how), buttons=buttons))


def _waiting(tr: Translator) -> Text:
    return tr.say("Now say yes on the other device.")


def _answer(requester: Requester, command: Link) -> None:
    context, player, tr = requester.context, requester.player, requester.tr
    link = _open_link(context, player.link_code if command.code in ("", player.link_code) else None)
    ends = (link.offered_at, link.entered_at) if link and link.entered_at else ()
    both = [each for address in ends if (each := context.known_player_at(address))]
    if link and not (link.entered_at or command.answer):
        context.records.drop(link)
        requester.reply(tr.say("Nothing was linked."))
    elif link is None or len(both) < 2 or not any(each is player for each in both):
        requester.reply(tr.say("No device is waiting to be linked. /link makes a new code."))
    elif not command.answer:
        _close(requester, link, both, is_linked=False)
    elif refusal := _why_not(tr, *both):
        requester.reply(refusal)
    elif awaits := [each for each in link.awaits if each != player.id]:
        link.awaits = awaits
        requester.reply(_waiting(tr))
    else:
        merging.merge(context, *both)
        _close(requester, link, both, is_linked=True)


def _close(requester: Requester, link: PendingLink, both: list[Player], is_linked: bool) -> None:
    """Drop the link, and tell both devices how it ended."""
    context = requester.context
    context.records.drop(link)
    for each in both:
        each.link_code = each.question = None
    requester.pop_up([])
    for address in filter(None, (link.offered_at, link.entered_at)):
        reader = context.player_at(address)
        tr = context.translator(reader, address=address)
        context.send(
            Post(to=address, text=_linked(tr, reader) if is_linked else tr.say("Nothing was linked."))
        )


def _linked(tr: Translator, player: Player) -> Text:
    name = tr.say("You play as {name}.", name=player.chosen_name) if player.chosen_name else None
    zone = tr.say("Your time zone is {zone}.", zone=zone_label(player.zone)) if player.zone else None
    return sentences(
        tr.say("Linked! Your seats and results are on both devices."),
        name,
        None if player.chosen_zone else zone,
        tr.say("Your notices go to the device that you used last.")
        if tr.can.draws_board
        else tr.say("Turns come to the one that you used last; /devices changes that."),
    )
