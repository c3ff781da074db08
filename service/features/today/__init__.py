"""`/today`, the daily bluff: judge five of your friends' claims, and leave one for them.

`rules` plays it on a circle's record, with the `regulars` filling the gaps. `commands` and `loose` read what
is typed, `visits` obeys it, and `views` and `texts` word it. `people` knows who plays in which circle.
"""

from service.app.feature import CommandSpec, Feature
from service.chat.parser.vocabulary import Word
from service.chat.translator import later
from service.features.today import commands, loose, people, reminders, screen, visits
from service.features.today.records import BLUFFER_KEPT, BluffCircle, Bluffer, LastRestore
from service.table.options import DAY

_WORD = Word(
    later("/today"),
    commands.Today(),
    text=commands.read,
    manner="harmless",
    usage=later("/today plays the daily bluff. /today 09:00 reminds you, and /today off stops that."),
    help=later("Play the daily bluff"),
    topic="friends",
    place=2,
)
FEATURE = Feature(
    commands=[
        CommandSpec(commands.Today, [_WORD], visits.show, is_request=True),
        CommandSpec(commands.Judge, run=visits.judge),
        CommandSpec(commands.LeaveClaim, run=visits.leave_claim),
        CommandSpec(commands.AddLine, run=visits.add_line),
        CommandSpec(commands.Remind, run=visits.remind_or_claim, is_request=True),
    ],
    records=[BluffCircle, Bluffer, LastRestore],
    retention=f"The daily bluff keeps your number and streak for {BLUFFER_KEPT / DAY:.0f} days after you "
    "last play it or are reminded.",
    screens={"today": screen.drawn_bluff},
    overhear=loose.overhear,
    on_timer={Bluffer: reminders.remind},
    on_merge=people.merge,
    on_forgotten=people.erase,
    on_restore=people.note_restore,
    reapply={"unreminded": lambda context, player, _: reminders.stop(context, player)},
)
