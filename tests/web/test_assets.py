import re

from catlab.web.assets import STATIC, STATIC_URL


def test_a_sheet_comes_with_all_that_it_imports(shared_server):
    sheet = shared_server.host.get(f"{STATIC_URL}/css/lab/page.css")
    assert sheet.headers["content-type"].startswith("text/css")
    assert not re.search("^@import", sheet.text, re.MULTILINE)
    for name in ("parts.css", "why.css"):  # the second through another sheet
        assert (STATIC / "css" / name).read_bytes() in sheet.content


def test_only_static_files_are_served(shared_server):
    for name in ("js", "js/none.js", "__init__.py", "%2e%2e/pyproject.toml"):
        assert shared_server.host.get(f"{STATIC_URL}/{name}").status_code == 404


def test_the_schema_is_whole_before_any_route_outside_the_lab_was_asked_for(server):
    assert {"/api/runs", "/lesson"} <= server.host.get("/openapi.json").json()["paths"].keys()
