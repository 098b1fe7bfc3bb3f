"""OpenAPI as one JSON Schema, from which `npm run types` makes the browser's types."""

import json
from pathlib import Path
from tempfile import TemporaryDirectory

from typing_extensions import TypedDict

from catlab.live.classroom.room import RoomNews
from catlab.live.runs.protocol import Charts, Frame, LightFrame
from catlab.settings import Settings
from catlab.web.app import create_app

JSON = "application/json"


class Events(TypedDict):
    """What streams send, by event name. OpenAPI sees a stream as plain text."""

    frame: Frame | LightFrame
    charts: Charts
    room: RoomNews
    ended: dict[str, None]


def openapi():
    with TemporaryDirectory() as folder:
        app = create_app(Settings(home=Path(folder)))
        app.add_api_route("/events", lambda: None, response_model=Events)
        app.state.lab.home.close()
        return app.openapi()


def record(**properties):
    return {"type": "object", "properties": properties, "required": list(properties)}


def routes(paths):
    """Those that `api()` can call: under /api, and answering with JSON or nothing."""
    for path, operations in paths.items():
        _, root, *segments = path.split("/")
        pattern = ", ".join("string" if "{" in each else json.dumps(each) for each in segments)
        for method, operation in operations.items():
            sent = operation.get("requestBody", {}).get("content")
            answer = operation["responses"][min(operation["responses"])].get("content")
            if root != "api" or (answer and JSON not in answer):
                continue
            no_json = {"tsType": "FormData" if sent else "undefined"}
            yield record(
                method={"const": method.upper()},
                path={"tsType": f"[{pattern}]"},
                body=sent[JSON]["schema"] if sent and JSON in sent else no_json,
                answer=answer[JSON]["schema"] if answer else {"type": "null"},
            )


def for_generator(node):
    """It reads tuples in draft 7's spelling, and would make a type of every field's title."""
    if isinstance(node.get("title"), str):
        del node["title"]
    if "prefixItems" in node:
        node["items"] = node.pop("prefixItems")
    if "$ref" in node:
        return {"$ref": node["$ref"].replace("components/schemas", "definitions")}
    return node


if __name__ == "__main__":
    document = openapi()
    schema = record(
        route={"anyOf": list(routes(document["paths"]))},
        events={"$ref": "#/definitions/Events"},
    )
    schema["definitions"] = document["components"]["schemas"]
    schema = json.loads(json.dumps(schema), object_hook=for_generator)
    print(json.dumps({"title": "Api", **schema}))
