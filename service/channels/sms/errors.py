"""What Twilio's error codes mean, whether they answer a send or come later in a delivery report."""

from typing import NamedTuple

from service.app.inputs import ReachChange

_OPTED_OUT = 21610
_OF_THE_NUMBER = {
    21211: "the player's number is not valid",
    21265: "the player's number is a short code",
    21266: "the player's number is our own",
    21268: "the player's number is a premium one",
    21408: "the account's geo permissions leave out the player's country",
    21608: "a trial account texts only verified numbers",
    21612: "our number cannot reach the player's",
    21614: "the player's number is no mobile",
    30006: "the player's number is a landline, or its carrier takes no texts",
}
_OF_THE_NUMBER_OR_SIGNAL = {
    30004: "the player's number blocks our texts, or their phone has no signal",
    30005: "the player's number is no longer in use, or their phone has no signal",
}
_OF_THE_TEXT = {
    **_OF_THE_NUMBER_OR_SIGNAL,
    21602: "the text was empty",
    21617: "the text was too long",
    30003: "the player's phone is off or has no signal",
    30007: "a carrier filtered the text",
}
_SUSPENDED = "the account is suspended or out of funds; see Twilio's console"
_NOT_OUR_NUMBER = "TWILIO_FROM_NUMBER is not a number of this account that can send texts"
_OF_THE_HOST = {
    **dict.fromkeys((10001, 20005, 30002), _SUSPENDED),
    **dict.fromkeys((21212, 21603, 21606, 21659, 21660), _NOT_OUR_NUMBER),
    20003: "TWILIO_ACCOUNT_SID or TWILIO_AUTH_TOKEN is wrong, or the account is suspended",
    20008: "these are Twilio's test credentials, which send nothing",
    20404: "Twilio knows no such account; check TWILIO_ACCOUNT_SID and TWILIO_API_URL",
    21609: "Twilio does not accept PUBLIC_URL as an address for delivery reports",
    30032: "our toll-free number is not verified yet",
    30034: "our number is not registered for A2P 10DLC",
    30035: "our number's A2P 10DLC registration is still being set up",
    572006: "a trial account sends only Twilio's templates; upgrade it",
}


class TwilioError(NamedTuple):
    code: int | None

    @property
    def is_final(self) -> bool:
        """Whether to give up: only on an error known to be about this number or this text."""
        return self.code == _OPTED_OUT or self.code in _OF_THE_NUMBER or self.code in _OF_THE_TEXT

    @property
    def may_be_no_signal(self) -> bool:
        """Whether it says that the number is dead, as carriers also do of a phone that is out of reach."""
        return self.code in _OF_THE_NUMBER_OR_SIGNAL

    @property
    def is_the_hosts(self) -> bool:
        return self.code in _OF_THE_HOST

    @property
    def described(self) -> str:
        """The error in our own words, as Twilio's text quotes the phone number."""
        causes = {_OPTED_OUT: "the player has opted out", **_OF_THE_NUMBER, **_OF_THE_TEXT, **_OF_THE_HOST}
        cause = causes.get(self.code or 0, "see Twilio's list of error codes")
        return f"error {self.code}: {cause}" if self.code else "no error code"

    def news(self, player: str, is_dead: bool = False) -> ReachChange:
        """What the player's tables must learn if their text was lost to this."""
        if self.code == _OPTED_OUT:
            return ReachChange(address=player, state="opted_out")
        is_closed = is_dead or self.code in _OF_THE_NUMBER
        return ReachChange(address=player, state="closed" if is_closed else "undelivered")
