import posixpath
import re
from importlib.resources import files

import pytest

from service.channels.browser import assets

STATIC = files("service.channels.browser") / "static"


@pytest.fixture(scope="module")
def get(new_rig):
    with new_rig(browser=True) as rig:
        yield lambda path: rig.request("GET", path, headers={"host": "localhost:8000"})


def test_the_page_names_every_script_at_once_and_they_come_compressed_and_may_be_kept(get):
    page = get("/")
    assert page.headers["content-encoding"] == "gzip"
    named = set(re.findall(rf'"{assets.folder()}/([\w./-]+)"', page.text))
    scripts = {name: get(f"{assets.folder()}/{name}") for name in named if name.endswith(".js")}
    imported = {
        posixpath.normpath(posixpath.join(posixpath.dirname(name), path))
        for name, script in scripts.items()
        for path in re.findall(r'from "(\..*)";', script.text)
    }
    assert imported == scripts.keys() - {"main.js"}
    headers = scripts["main.js"].headers
    assert headers["content-type"] == "text/javascript; charset=utf-8"
    assert (headers["content-encoding"], headers["cache-control"]) == ("gzip", "max-age=31536000, immutable")


def test_no_style_sheet_is_left_out_of_the_one_that_is_sent(get):
    sent = get(f"{assets.folder()}/all.css").text
    sheets = [each.read_text("utf-8") for each in STATIC.rglob("*.css")]
    assert sheets and all(sheet in sent for sheet in sheets)


@pytest.mark.parametrize("version", ["", "0123456789ab/"])
@pytest.mark.parametrize("name", ["main.js", "core/dom.js", "manifest.json", "app-192.png"])
def test_a_file_that_is_not_asked_for_by_this_version_is_not_kept(get, version, name):
    found = get(f"/browser/static/{version}{name}")
    assert (found.content, found.headers["cache-control"]) == ((STATIC / name).read_bytes(), "no-cache")


@pytest.mark.parametrize(
    "name",
    ["none.js", "%2e%2e/page.py", "..%2fpage.html", "%00.js", "core", "core/", "types.d.ts", "a/b/main.js"],
)
def test_nothing_else_is_served(get, name):
    assert get(f"/browser/static/{name}").status_code == 404
