"""The baseline for fan-out: FastAPI serialises the same events for each viewer in turn."""

import asyncio
import json
import socket
import sys
import time
from collections.abc import AsyncIterable

import uvicorn
from fastapi import FastAPI
from fastapi.sse import EventSourceResponse, ServerSentEvent

app = FastAPI()
sample = {}


@app.get("/events", response_class=EventSourceResponse)
async def events() -> AsyncIterable[ServerSentEvent]:
    while True:
        await asyncio.sleep(0.1 - time.time() % 0.1)
        tick = round(time.time() * 10)
        yield ServerSentEvent(event="frame", data={**sample["frame"], "step": tick})
        if tick % 15 == 0:
            yield ServerSentEvent(event="charts", data=sample["charts"])


if __name__ == "__main__":
    sample.update(json.load(sys.stdin))
    listener = socket.create_server(("127.0.0.1", 0), backlog=2048)
    print(listener.getsockname()[1], flush=True)
    uvicorn.Server(uvicorn.Config(app, log_level="critical")).run([listener])
