import pytest

from service.config import Settings


@pytest.mark.parametrize(
    ("host", "url"),
    [("0.0.0.0", "http://127.0.0.1:8000"), ("::", "http://[::1]:8000"), ("::1", "http://[::1]:8000")],
)
def test_the_printed_address_is_of_the_family_that_is_listened_on(host, url):
    assert Settings().url(host) == url
