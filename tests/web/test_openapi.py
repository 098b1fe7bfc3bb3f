"""schemathesis against the running application. CATLAB_FUZZ=200 makes it thorough."""

import os
import subprocess
import sys
from pathlib import Path

from tests.support import App, import_zip, new_run, ok, pets_zip, play_through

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


def test_no_request_gets_a_server_error(tmp_path):
    with App(tmp_path / "home") as server:
        host = server.host
        dataset = import_zip(host, pets_zip(), "pets")
        run = play_through(host, new_run(host, dataset="pets", steps=20))
        # Real ids, or nearly every request would stop at a 404.
        known = {
            "run_id": run["id"],
            "dataset_id": dataset["id"],
            "code": ok(host.post("/api/rooms", json={"run": run["id"]}))["code"],
            "import_id": ok(host.post("/api/imports", json={"dataset": dataset["id"]}))["id"],
        }
        lines = [f'"path.{name}" = "{value}"' for name, value in known.items()]
        (tmp_path / "schemathesis.toml").write_text("\n".join(["[parameters]", *lines]))
        for options in (["--exclude-method", "DELETE"], ["--include-method", "DELETE"]):
            result = schemathesis(server, tmp_path, *options)
            assert result.returncode == 0, result.stdout[-6000:]
