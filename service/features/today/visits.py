"""A visit, step by step: beginning it, the verdicts, the claim and its line. Each refusal changes nothing."""

from datetime import datetime

from service.app import access, opening
from service.app.requester import Requester
from service.chat.buttons import Button, Keyboard, loose_button
from service.chat.messages import Panel, Post
from service.chat.question import Question
from service.chat.text import Text, lines, sentences
from service.features.today import people, reminders, rules, texts, views
from service.features.today.commands import AddLine, Aim, Judge, LeaveClaim, Remind, Today, play_button
from service.features.today.cups import RULES
from service.features.today.people import Place
from service.features.today.records import Bluffer, Visit
from service.features.today.views import LONGEST_LINE, Wording
from service.table.names import clean_name
from service.table.options import DAY, MINUTE
from service.table.quiet import zone_info

SUBJECT = "today"
AWAITS_MOVE, AWAITS_LINE = "today", "today chat"
"""The commands of the two questions that a visit leaves open."""
MOST_MEMBERS = 100
_OTHER_CIRCLES_OFFERED = 3


def show(requester: Requester, command: Today) -> None:
    """Begin today's visit, go on with one that is open, or show the result."""
    context, player, tr = requester.context, requester.player, requester.tr
    if (place := _asked_for(requester, command)) is None:
        return
    if place.visit is None and len(place.circle.members) >= MOST_MEMBERS:
        text = tr.say("This daily bluff is full: it has room for {n} players.", n=MOST_MEMBERS)
        requester.reply(text, may_post=False)
        return
    bluffer = people.enter(context, place)
    if not player.reachable:
        link = context.deployment.channel(player.address).private_chat_link()
        chat = [[Button(tr.words("Private chat"), url=link)]] if link and not requester.tap else None
        requester.reply(requester.open_private_chat(), chat, may_post=False)
        return
    if place.may_begin:
        context.records.put(place.circle)
        rules.begin(place.circle, player.id, place.today, context.chance)
        if not (tr.can.buttons or bluffer.last_day):
            context.send(Post(to=player.address, text=texts.lesson(tr)))
    reminders.note_answer(context, player)
    _send(requester, place)
    if not (requester.in_private or requester.tap) and place.visit:
        _tell_group(requester, place, place.visit)  # Or the command would seem to have done nothing.


def _asked_for(requester: Requester, command: Today) -> Place | None:
    """The circle that is meant. If there is none, or it is closed to them, the requester is told why."""
    context, player, tr = requester.context, requester.player, requester.tr
    if not requester.in_private:
        if not (access.may_open_tables(requester) and (group := opening.group_of(requester))):
            return None
        player.groups += [group.id] if group.id not in player.groups else []
        in_group = people.place_in(context, player, group.id)
        if not in_group.circle.members:  # The day's post stays in the topic where it was first asked for.
            in_group.circle.topic = requester.input.topic
            context.records.put(in_group.circle)
        return in_group
    usual = people.usual_place(context, player)
    place = people.place_with_key(context, player, command.circle) if command.circle else usual
    if command.is_next:
        place = next(iter(people.unplayed(context, usual)), None)
    if place is None:
        requester.reply(tr.say("You have no other daily bluff to play today."))
    elif place.circle.is_own and place.visit is None and not access.may_open_tables(requester):
        return None
    return place


def judge(requester: Requester, command: Judge) -> None:
    tr, given = requester.tr, len(command.verdicts)
    if (found := _open_visit(requester, command.aim)) is None:
        return
    place, visit = found
    wanted = 1 if tr.can.buttons else len(visit.to_judge)
    if visit.is_redealt:
        _refuse(requester, place, tr.say("My host restored a backup, so the claims are new."))
    elif not visit.to_judge or (command.aim and command.aim.verdicts != len(visit.verdicts)):
        _refuse(requester, place, tr.say("You have judged that already."))
    elif given != wanted and tr.can.buttons:
        _refuse(requester, place, tr.say("One claim at a time, please."))
    elif given != wanted:
        count = tr.say("I need {wanted} answers, and got {given}.", wanted=wanted, given=given)
        _reply_and_wait(requester, sentences(count, texts.how_to_judge(tr, wanted)))
    else:
        for believes in command.verdicts:
            rules.judge(place.circle, place.player.id, believes, place.today)
        _send(requester, place, just_lifted=given, is_in_place=command.aim is not None)


def leave_claim(requester: Requester, command: LeaveClaim) -> None:
    context, tr = requester.context, requester.tr
    if (found := _open_visit(requester, command.aim)) is None:
        return
    place, visit = found
    if visit.to_judge:
        _refuse(requester, place, tr.say("Judge the claims first."))
    elif command.rank not in RULES.claims_after(visit.to_match):
        why = tr.say("{rank} is too low.", rank=command.rank) if command.rank in RULES.ranks else None
        why = why or tr.say("Two dice can't show {rank}.", rank=command.rank)
        _reply_and_wait(requester, sentences(why, views.allowed_claims(tr, visit)))
    elif (line := _checked_line(requester, command.line)) is not None:
        rules.leave_claim(place.circle, place.player.id, command.rank, place.today, context.chance)
        if cup := rules.undealt_cup(place.circle, visit):
            cup.line = line
        bluffer = people.bluffer_of(context, place.player)
        rules.add_days(bluffer, visit.day)
        visit.streak = bluffer.streak
        _send(requester, place, is_in_place=command.aim is not None, offers_line=not line)
        _tell_group(requester, place, visit)


def add_line(requester: Requester, command: AddLine) -> None:
    place = people.usual_place(requester.context, requester.player)
    cup = rules.undealt_cup(place.circle, place.visit) if place.visit else None
    if cup is None:
        requester.reply(requester.tr.say("No claim of yours is waiting for friends."))
    elif (line := _checked_line(requester, command.line)) is not None:
        cup.line = line
        _send(requester, place)


def remind_or_claim(requester: Requester, command: Remind) -> None:
    visit = people.usual_place(requester.context, requester.player).visit if command.or_claim else None
    if command.or_claim and visit and not (visit.to_judge or visit.is_over):
        leave_claim(requester, command.or_claim)
    else:
        reminders.change(requester, command.minute)


def _checked_line(requester: Requester, typed: str) -> str | None:
    """The line as it is stored. If it is too long, the requester is told so."""
    line = clean_name(typed, len(typed))
    if len(line) <= LONGEST_LINE:
        return line
    requester.reply(requester.tr.say("That line is too long: {n} characters at most.", n=LONGEST_LINE))
    return None


def _open_visit(requester: Requester, aim: Aim | None) -> tuple[Place, Visit] | None:
    """The visit that a move is for. If that is not open, the requester is told why."""
    context, player, tr = requester.context, requester.player, requester.tr
    place = people.place_with_key(context, player, aim.circle) if aim else people.usual_place(context, player)
    visit = place.visit if place else None
    if not requester.in_private:
        requester.reply(tr.say("The daily bluff is played in our private chat."), may_post=False)
    elif place and visit and not visit.is_over and (aim is None or aim.day == visit.day):
        people.enter(context, place)
        return place, visit
    elif place and place.is_done:
        requester.reply(tr.say("You have played today's bluff. The next comes tomorrow."))
    else:
        text = (
            tr.say("That daily bluff is over.") if aim or visit else tr.say("You have no claim to judge yet.")
        )
        requester.reply(*reminders.with_way_to_play(tr, text))
    return None


def _refuse(requester: Requester, place: Place, why: Text) -> None:
    """Say why, and ask again for what is owed. A tap gets only a pop-up, and its panel is redrawn."""
    if requester.tap:
        _send(requester, place, is_in_place=True, pop_up=why)
    else:
        _send(requester, place, preface=why)


def _reply_and_wait(requester: Requester, text: Text) -> None:
    requester.reply(text)
    _await(requester, AWAITS_MOVE)


def _await(requester: Requester, what: str) -> None:
    lasts = 10 * MINUTE if what == AWAITS_LINE else DAY
    requester.player.question = Question(what, requester.context.now, awaits="feature", lasts=lasts)


def _send(
    requester: Requester,
    place: Place,
    *,
    just_lifted: int = 0,
    is_in_place: bool = False,
    offers_line: bool = False,
    preface: Text | None = None,
    pop_up: Text | None = None,
) -> None:
    """Show the visit as it stands, in private. `is_in_place` edits the panel whose button was tapped."""
    context, player, tr = requester.context, requester.player, requester.tr
    w, bluffer = Wording(context, place, tr), people.bluffer_of(context, player)
    player.question, w.visit.is_redealt = None, False
    if w.visit.is_over:
        # A phone may answer a text by itself, and a page has a box for the line.
        may_type = offers_line and tr.can.edits and w.visit.left is not None
        text, buttons = views.result(w, may_type), next_buttons(w, bluffer)
        text = lines(text, None if tr.can.buttons else _more_to_play(w))
        if may_type:
            _await(requester, AWAITS_LINE)
    else:
        is_new = not bluffer.last_day
        text, buttons = (
            views.step(w, just_lifted, is_new) if tr.can.buttons else (texts.step(w, just_lifted), [])
        )
        _await(requester, AWAITS_MOVE)
    elsewhere = [] if requester.in_private else tr.say("I have answered in our private chat.")
    requester.pop_up(pop_up or elsewhere)
    text = lines(preface, text)
    if not tr.can.buttons:
        context.send(Post(to=player.address, text=text))
        return
    bluffer.edition += not is_in_place
    panel = Panel(to=player.address, text=text, buttons=buttons, subject=SUBJECT, edition=bluffer.edition)
    panel.silent = requester.in_private  # From a group, the notification is the way here.
    context.send(panel)


def next_buttons(w: Wording, bluffer: Bluffer) -> Keyboard:
    """Under a result: what else there is to play, and a reminder at this hour."""
    context, place, tr = w.context, w.place, w.tr
    rows = [[play_button(tr.words("Play today's"), place.key)]] if place.may_begin else []
    for other in people.unplayed(context, place)[:_OTHER_CIRCLES_OFFERED]:
        label = tr.words("Play with {names}", names=people.title_of(context, other))
        rows.append([play_button(label, other.key, "")])
    if bluffer.reminder:
        return [*rows, [loose_button(tr.words("Stop the reminder"), "today off")]]
    hour = f"{datetime.fromtimestamp(context.now, zone_info(tr.zone)).hour:02}:00" if tr.zone else "09:00"
    return [*rows, [loose_button(tr.words("Remind me at {time}", time=hour), f"today {hour}")]]


def _more_to_play(w: Wording) -> Text:
    if w.place.may_begin:
        return w.tr.say("/today plays today's.")
    return w.tr.say("/today next plays with other friends.") if people.unplayed(w.context, w.place) else []


def _tell_group(requester: Requester, place: Place, visit: Visit) -> None:
    """Post the day's panel in the group, or edit it. A visit from an earlier day has no line there."""
    context, group = requester.context, place.group
    if group and visit.day == place.today:
        text, buttons = views.group_post(Wording(context, place, context.group_translator(group)))
        panel = Panel(to=group.address, text=text, buttons=buttons, subject=SUBJECT, edition=visit.day)
        panel.topic, panel.silent = place.circle.topic, True
        context.send(panel)
