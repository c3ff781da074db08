"""What teaches Mia: the rules, the ranking, the lessons, advice and the odds."""

from engine.mia import MIA, MiaRules, MiaView, chance_of, rank_of
from service.chat.text import Text, bold, sentences
from service.chat.translator import Translator, later, worded_once
from service.games.game import call_name, move_name, percent

_WORTH_A_CALL = 0.4
"""A claim is doubtful once fewer rolls than this would reach it."""
_LANDMARKS = (54, 61, 11, MIA)


def rank_label(tr: Translator, rank: int) -> str:
    return tr.words("Mia") if rank == MIA else str(rank)


def teach(tr: Translator, rules: MiaRules) -> list[Text]:
    order = " ".join(str(rank) for rank in rules.ranks)
    if rules.atleast:
        truth = tr.say("A claim is true if the dice are that or above.")
    else:
        truth = tr.say("A spoken claim is true only if the dice are exactly that.")
    blind = tr.say(
        "Or re-roll unseen, and hope to match the claim: {blind}.",
        blind=move_name(tr, later("Blind re-roll"), "blind"),
    )
    return [
        tr.say(
            "Mia: two secret dice, the higher one first. From low to high: {order}. 21 is called Mia. "
            "The opener looks at the dice and claims any roll, true or not.",
            order=order,
        ),
        sentences(
            tr.say(
                "The next player calls {liar} or believes it: {roll}.",
                liar=call_name(tr),
                roll=move_name(tr, later("Roll"), "roll"),
            ),
            tr.say("After rolling you must claim more.")
            if rules.higher
            else tr.say("After rolling you must claim the same or more."),
            None if rules.noblind else blind,
        ),
        sentences(
            tr.say("A call shows the dice, and whoever was wrong loses a life."),
            truth,
            tr.say("Facing Mia, call it with 2 lives at stake, or roll: anything but 21 costs you 1."),
        ),
        tr.say("The last player with a life wins.")
        if rules.survivor
        else tr.say("The game ends when someone has no lives left. Most lives wins."),
    ]


def rules_in_brief(tr: Translator, rules: MiaRules) -> Text:
    return sentences(
        tr.say("Claim your two dice, or bluff: {order}.", order=_bare_ranking(tr, rules)),
        tr.say("The next player rolls and claims more.")
        if rules.higher
        else tr.say("The next player rolls and claims as much or more."),
        tr.say("Or calls Liar! Whoever was wrong loses a life, or 2 over a Mia."),
    )


def ranking(tr: Translator, rules: MiaRules) -> Text:
    return tr.say("From low to high: {order}. 21 is called Mia.", order=" ".join(map(str, rules.ranks)))


@worded_once
def short_ranking(tr: Translator, rules: MiaRules) -> Text:
    to, mia = ("-", str(MIA)) if tr.can.metered else ("…", f"{MIA} ({rank_label(tr, MIA)})")
    pairs = tr.words("pairs {ranks}", ranks=to.join(["11", "66"]))
    # Spelt out up to the first gap, as 31…65 would suggest that there is a 36.
    lowest = ("," if tr.can.metered else ", ").join(str(rank) for rank in rules.ranks[:3] if rank <= 41)
    steps = [f"{lowest}{to}65", pairs, *["31"] * rules.lille, mia]
    return tr.say("Ranks: {order}.", order=" < ".join(steps))


def _bare_ranking(tr: Translator, rules: MiaRules) -> str:
    """For where `short_ranking` has no room."""
    pairs, mia = tr.words("pairs"), f"21 ({rank_label(tr, MIA)})"
    return " < ".join([f"{rules.ranks[0]}-65", pairs, *["31"] * rules.lille, mia])


@worded_once
def terms(tr: Translator, rules: MiaRules) -> dict[str, Text]:
    roll, liar = move_name(tr, later("Roll"), "roll"), call_name(tr)
    return {
        "best_roll": tr.say(
            "Mia costs double: after {liar} whoever is wrong loses 2 lives. "
            "{roll} costs you 1, unless it is 21.",
            liar=liar,
            roll=roll,
        ),
        "roll": tr.say("{roll} accepts the claim, and you must then claim more.", roll=roll)
        if rules.higher
        else tr.say("{roll} accepts the claim, and you must then claim as much or more.", roll=roll),
        "liar": tr.say("{liar} checks it: whoever is wrong loses a life.", liar=liar),
        "ranks": tr.say(
            "63 is a 6 and a 3, 11 is two ones. Pairs rank higher: 11 beats 65. 21 is Mia, and beats all."
        ),
        "claim": tr.say("You may bluff. A claim is true if your dice are that or above.")
        if rules.atleast
        else tr.say("You may bluff. Only your exact roll is true: a lower claim is a lie too."),
        "blind": tr.say(
            "{blind} passes on new dice unseen, and is true if they reach the claim.",
            blind=move_name(tr, later("Blind re-roll"), "blind"),
        ),
    }


def goal(tr: Translator, rules: MiaRules) -> Text:
    return tr.say(
        "Make your {n} lives ♥ outlast the computer's. "
        "A lie that is caught costs one, and so does a wrong call.",
        n=rules.lives,
    )


def lessons(tr: Translator, view: MiaView) -> dict[str, Text]:
    meaning, found = terms(tr, view.rules), {}
    if not view.rolled and view.standing == MIA and not view.hides_claims:
        found["mia"] = meaning["best_roll"]
    elif not view.rolled:
        found["roll"] = sentences(meaning["roll"], meaning["liar"])
    found["ranks"] = meaning["ranks"]
    if view.rolled:
        found["least" if view.rules.atleast else "exact"] = meaning["claim"]
        found["stake"] = tr.say("If you claim Mia and it is called, whoever is wrong loses 2 lives.")
    if view.may_go_blind:
        found["blind"] = meaning["blind"]
    return found


def advises_call(view: MiaView) -> bool:
    return bool(view.standing and not view.rolled and _reaching(view.rules, view.standing) < _WORTH_A_CALL)


def advice(tr: Translator, view: MiaView) -> Text:
    rules, standing, roll = view.rules, view.standing, move_name(tr, later("Roll"), "roll")
    if standing == MIA and not view.rolled:
        return tr.say("A real Mia is rare, so try {liar}", liar=call_name(tr))
    if standing and not view.rolled:
        if advises_call(view):
            return tr.say("Few rolls are that high, so try {liar}", liar=call_name(tr))
        return tr.say("That is easy to beat, so try {roll}.", roll=roll)
    held, allowed = rank_of(view.dice), rules.claims_after(standing)
    if held in allowed:
        return tr.say("Try the truth: claim {rank}.", rank=bold(str(held)))
    # The lowest, which is also the one that a drawn board offers first.
    return tr.say("Your dice are too low, so try a bluff: claim {rank}.", rank=bold(str(allowed[0])))


def odds(tr: Translator, view: MiaView) -> list[Text]:
    rules = view.rules

    def reach(rank: int) -> Text:
        chance = percent(tr, _reaching(rules, rank))
        if rank == MIA:
            return tr.say("Rolling Mia: {chance}.", chance=chance)
        return tr.say("Rolling {rank} or higher: {chance}.", rank=rank, chance=chance)

    # With `norepeat`, the chances of the standing claim would repeat it.
    standing = None if view.hides_claims else view.standing
    found = []
    if standing:
        found.append(reach(standing))
        if rules.higher and standing != MIA:
            found.append(reach(rules.claims_after(standing)[0]))
        if not (view.rolled or rules.atleast or view.claims[-1].blind or standing == MIA):
            found.append(
                tr.say(
                    "Rolling exactly {rank}: {chance}.",
                    rank=standing,
                    chance=percent(tr, chance_of(standing)),
                )
            )
    if view.dice:
        held = rank_of(view.dice)
        chance = percent(tr, _reaching(rules, held) - chance_of(held))
        found.append(
            tr.say("A new roll beats your {rank}: {chance}.", rank=rank_label(tr, held), chance=chance)
        )
    return found or list(map(reach, _LANDMARKS))


def _reaching(rules: MiaRules, rank: int) -> float:
    return sum(map(chance_of, rules.ranks[rules.height(rank) :]))
