"""`/privacy` and `/terms`."""

import pytest

from service.channels.registry import load_settings
from service.config import SettingsError
from tests.support.rig import POLLING


def test_the_pages_say_what_carriers_ask_for_and_name_the_operator(new_rig):
    with new_rig(operator="Anna <anna@example.org>") as rig:
        privacy, terms = (rig.request("GET", path).text for path in ("/privacy", "/terms"))
        for page in (privacy, terms):
            assert rig.twilio.number in page and "run by Anna &lt;anna@example.org&gt;." in page
        assert all(words in privacy for words in ("not sold", "deleted 14 days after", "FORGET", "STOP"))
        assert all(words in privacy for words in ("guesses", "after 100 days", "400 days", "for 90 days"))
        assert all(words in terms for words in ("rates may apply", "frequency varies", "STOP", "HELP"))

        phone = rig.twilio.phone("+12025550123")
        phone.text("COMMANDS")
        assert "NEW MIA" in " ".join(text.body for text in phone.inbox)
        phone.text("FORGET")
        assert "erased" in phone.last.body


def test_without_sms_there_are_none(new_rig):
    with new_rig(**POLLING) as rig:
        assert [rig.request("GET", path).status_code for path in ("/privacy", "/terms")] == [404, 404]


@pytest.mark.parametrize(("name", "kind"), [("ours.HTML", "text/html"), ("ours.txt", "text/plain")])
def test_the_host_replaces_a_page_with_a_file_or_an_address(new_rig, tmp_path, name, kind):
    (file := tmp_path / name).write_text("<p>Grüße", "utf-8")
    with new_rig(privacy_page=str(file), terms_page="https://example.org/terms?v=2") as rig:
        privacy, terms = (rig.request("GET", path) for path in ("/privacy", "/terms"))
    assert privacy.text == "<p>Grüße" and privacy.headers["content-type"].startswith(kind)
    assert terms.is_redirect and terms.headers["location"] == "https://example.org/terms?v=2"


@pytest.mark.parametrize("given", ["missing.html", ".", "example.org/terms", "ftp://example.org", "https://"])
def test_a_replacement_that_is_neither_is_refused_at_the_start(tmp_path, monkeypatch, given):
    monkeypatch.setenv("DICECUP_TERMS_PAGE", given)
    with pytest.raises(SettingsError, match="DICECUP_TERMS_PAGE must be an https:// address, or a file"):
        load_settings(tmp_path / "none")
