"""The lobby's buttons in a chat."""

from service.chat.buttons import Button, Keyboard
from service.chat.parser.vocabulary import word_for
from service.chat.translator import later
from service.chat.view_context import ViewContext
from service.chat.views.game_length import length, offers_cups
from service.chat.views.lobby import awaits_rival, offered_rules
from service.chat.views.options import option_rows, preset_rows
from service.games import game_of


def lobby_keyboard(ctx: ViewContext, in_group: bool) -> Keyboard:
    tr = ctx.tr
    join = [ctx.button(tr.words("Join"), "join", "primary")] if in_group else []
    leave = ctx.button(tr.words("Leave"), "leave")
    if ctx.table.asked and ctx.read_state.is_draft:
        rows = [[ctx.button(tr.words("Ask the others"), "rematch", "success"), leave]]
    elif ctx.table.asked:
        begin = [begin_buttons(ctx)] if ctx.table.seats[1:] else []
        rows = [*rematch_answers(ctx), *begin] if in_group else [*begin, [leave]]
    elif awaits_rival(ctx.table):
        accept = [ctx.button(tr.words("Accept"), "join", "success")] if in_group else []
        rows = [[*accept, ctx.button(tr.words("Call it off"), "leave")]]
    elif offers_cups(ctx):
        rows = [[*join, leave], *([each] for each in begin_buttons(ctx))]
    else:
        rows = [[*join, *begin_buttons(ctx), leave]]
    if not ((ctx.table.duel and in_group) or ctx.read_state.options_open):
        easy, hard = tr.words("Add easy bot"), tr.words("Add hard bot")
        rows.append([ctx.button(easy, "addbot easy"), ctx.button(hard, "addbot hard")])
    if preset := offered_rules(ctx):
        rows.append([ctx.button(tr.words(game_of(ctx.table).local_rules[preset]), f"set {preset}")])
    if ctx.read_state.options_open:
        rows += option_rows(ctx) if ctx.read_state.all_options_open else preset_rows(ctx)
    options = tr.words("Hide options") if ctx.read_state.options_open else tr.words("Options")
    rows.append([ctx.button(options, "options"), ctx.button(tr.words("Rules"), "rules")])
    rows[-1] += [ctx.button(tr.words("Fair dice"), "verify")] if word_for("verify") else []
    rows.append([ctx.button(tr.words("🌙 Time zone"), "timezone")])
    rows[-1] += private_chat_button(ctx) if in_group else []
    if not (ctx.table.group or ctx.table.asked) and (share := share_button(ctx)):
        rows.insert(0, share)
    return rows


def rematch_answers(ctx: ViewContext) -> Keyboard:
    """For someone who is asked to a rematch."""
    tr = ctx.tr
    return [[ctx.button(tr.words("I'm in"), "join", "success"), ctx.button(tr.words("Not now"), "leave")]]


def begin_buttons(ctx: ViewContext) -> list[Button]:
    """One, or two if the table may choose its cups."""
    tr = ctx.tr
    if ctx.table.asked:
        return [ctx.button(tr.words("Begin without the others"), "begin")]
    if not offers_cups(ctx):
        return [ctx.button(tr.words("Begin"), "begin", "success")]
    each = tr.words("Begin with a cup each (about {duration})", duration=length(ctx, "each"))
    one = tr.words("Begin with one cup (about {duration})", duration=length(ctx, 1))
    return [ctx.button(each, "begin cups=each", "success"), ctx.button(one, "begin cups=1")]


def private_chat_button(ctx: ViewContext) -> list[Button]:
    """For a group's card. An inline one rings nobody, which is the better reason to open that chat."""
    link = ctx.deployment.channel(ctx.table.group or "").private_chat_link()
    label = later("🔔 Tell me my turns") if ctx.is_inline else later("My dice in private")
    return [Button(ctx.tr.words(label), url=link)] if link else []


def share_button(ctx: ViewContext) -> list[Button]:
    links = (channel.share_link(ctx.tr, ctx.table) for channel in ctx.deployment.channels.values())
    return [Button(ctx.tr.words("Share"), style="primary", url=link) for link in links if link]
