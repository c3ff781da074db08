"""A player's own settings, and being forgotten."""

from functools import partial

from service.app.feature import CommandSpec, Feature
from service.chat.commands import Forget
from service.chat.parser.vocabulary import Word
from service.chat.translator import later
from service.features.account import forgetting, preferences, unknown_zone
from service.features.account.preferences import SetPreference, ShowSettings, read

_setting = partial(Word, manner="setting", topic="settings")
_SETTING_WORDS = [
    _setting(
        later("/timezone"),
        text=partial(read, "timezone"),
        deep_link=lambda payload: SetPreference("timezone") if payload.lower() == "tz" else None,
        help=later("Set my time zone"),
    ),
    _setting(later("/language"), text=partial(read, "language"), help=later("Change the language")),
    _setting(later("/quiet"), text=partial(read, "quiet"), help=later("Set my quiet hours")),
    _setting(later("/name"), text=partial(read, "name"), help=later("Change my name")),
]
_SETTINGS = Word(
    later("/settings"),
    ShowSettings(),
    manner="harmless",
    help=later("My name, language and devices"),
    topic="settings",
    place=6,
)
_FORGET = Word(
    later("/forget"),
    Forget(),
    forgetting.read_all,
    help=later("Erase all that is kept about me"),
    topic="settings",
)

FEATURE = Feature(
    commands=[
        CommandSpec(
            SetPreference,
            _SETTING_WORDS,
            preferences.change,
            doubt=preferences.doubt,
            is_request=True,
            heeds_admins=True,
        ),
        CommandSpec(ShowSettings, [_SETTINGS], preferences.show, is_request=True),
        CommandSpec(Forget, [_FORGET], forgetting.forget, doubt=forgetting.doubt, is_request=True),
    ],
    after_step=unknown_zone.after_step,
    reapply={"forgotten": lambda context, player, _: forgetting.erase(context, player)},
)
