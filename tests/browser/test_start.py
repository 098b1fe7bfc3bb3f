from unittest.mock import patch

from catlab.web import app
from tests.browser.lab import ready
from tests.support import App


def test_the_first_screen_needs_only_the_labs_routes(visit, tmp_path):
    with App(tmp_path) as server, patch.object(app, "_routers", wraps=app._routers) as loading:
        page = ready(visit(server.url))
        page.wait_for_function(
            "() => performance.getEntries().some(({ name }) => name.endsWith('/api/lead'))"
        )
        loading.assert_not_called()
        assert server.host.get("/lesson").status_code == 200
        loading.assert_called()
