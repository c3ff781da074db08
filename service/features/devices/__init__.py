"""One player on several devices: linking them, listing them, and choosing where notices go."""

from functools import partial

from service.app import unlinking, withdrawals
from service.app.feature import CommandSpec, Feature
from service.chat.parser.vocabulary import Word
from service.chat.translator import later
from service.features.devices import linking, managing

_word = partial(Word, topic="settings")
_LINK = _word(
    later("/link"),
    text=linking.read,
    deep_link=linking.read_deep_link,
    help=later("Play as me on another device"),
)
_DEVICE_WORDS = [
    _word(later("/devices"), text=partial(managing.read, "list"), help=later("List my devices")),
    _word(later("/unlink"), text=partial(managing.read, "unlink"), help=later("Remove one of my devices")),
    _word(later("/notify"), text=partial(managing.read, "notify"), help=later("Choose where my turns go")),
]

FEATURE = Feature(
    commands=[
        CommandSpec(
            linking.Link,
            [_LINK],
            linking.run,
            is_request=True,
            secret_code=lambda link: (linking.PendingLink, link.code),
        ),
        CommandSpec(managing.Devices, _DEVICE_WORDS, managing.run, is_request=True),
    ],
    records=[linking.PendingLink],
    on_unlink=linking.drop_link,
    on_forgotten=linking.drop_link,
    on_merge=withdrawals.note_linked,
    reapply={"unlinked": lambda context, player, what: unlinking.unlink(context, player, what.address)},
    screens={"devices": managing.screen},
)
