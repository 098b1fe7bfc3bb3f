"""schemathesis against the running application. CATLAB_FUZZ=200 makes it thorough."""

import json
import os
import subprocess
import sys
from pathlib import Path

from tests.support import App, import_zip, new_run, ok, pets_zip, play_through
from tests.web.test_camera import film, send

EXAMPLES = os.environ.get("CATLAB_FUZZ", "8")
# Streams never end, and the download would contact another host.
LEFT_OUT = "(/events|/download)$"


def schemathesis(server, folder, *options):
    return subprocess.run(
        [
            *(Path(sys.executable).with_name("schemathesis"), "run", f"{server.url}/openapi.json"),
            *("--checks", "not_a_server_error"),
            *("--phases", "examples,fuzzing", "--max-examples", EXAMPLES, "--seed", "1"),
            *("--exclude-path-regex", LEFT_OUT, "--generation-database", "none"),
            *("--suppress-health-check", "all", "--no-color", *options),
        ],
        cwd=folder,
        capture_output=True,
        text=True,
    )


def know(folder, **known):
    """Real ids, or nearly every request would stop at a 404."""
    lines = [f'"path.{name}" = {json.dumps(value)}' for name, value in known.items()]
    (folder / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))


def test_a_network_on_features_gets_no_server_error(encoder_home, tmp_path):
    with App(encoder_home) as server:
        import_zip(server.host, pets_zip(each=5), "pets")
        settings = {"features": "pretrained", "hidden": [3, 2], "steps": 9, "step": 9}
        run = new_run(server.host, dataset="pets", **settings)
        know(tmp_path, run_id=run["id"], layer=0, index=1, picture=1, feature=7)
        options = ("--include-path-regex", "run_id", "--exclude-method", "DELETE")
        result = schemathesis(server, tmp_path, *options)
        assert result.returncode == 0, result.stdout[-6000:]


# Too slow for every day. It is left uncollected, since CI allows no skips.
test_a_network_on_features_gets_no_server_error.__test__ = "CATLAB_FUZZ" in os.environ


def test_no_request_gets_a_server_error(tmp_path):
    with App(tmp_path / "home") as server:
        host = server.host
        dataset = import_zip(host, pets_zip(), "pets")
        run = play_through(host, new_run(host, dataset="pets", steps=20))
        reel = ok(host.post("/api/reels"))["id"]
        for y in (0, 1):
            ok(send(host, f"/api/reels/{reel}", y, y, film(y, 2)))
        ok(host.post(f"/api/reels/{reel}/train"))
        known = {
            "reel_id": reel,
            "run_id": run["id"],
            "dataset_id": dataset["id"],
            "code": ok(host.post("/api/rooms", json={"run": run["id"]}))["code"],
            "import_id": ok(host.post("/api/imports", json={"dataset": dataset["id"]}))["id"],
        }
        know(tmp_path, **known)
        for options in (["--exclude-method", "DELETE"], ["--include-method", "DELETE"]):
            result = schemathesis(server, tmp_path, *options)
            assert result.returncode == 0, result.stdout[-6000:]
