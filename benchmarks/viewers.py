"""A bounded load generator for servers on loopback. Raw sockets keep it light."""

import asyncio
import json
import re
import secrets
import socket
import time

FRAME = re.compile(rb'event: frame\ndata: \{"step": ?(\d+)')
BOUNDARY = "catlab-benchmark"


def request_head(method, path, headers):
    lines = [f"{method} {path} HTTP/1.1", "Host: 127.0.0.1", *headers]
    return "\r\n".join([*lines, "", ""]).encode()


def new_device():
    return f"Cookie: catlab_device={secrets.token_hex(16)}"


class Viewer(asyncio.Protocol):
    """Notes when each step arrives."""

    def __init__(self):
        self.arrivals = []

    def data_received(self, data):
        now = time.monotonic()
        self.arrivals += [(int(step), now) for step in FRAME.findall(data)]


async def watch(port, path, header):
    loop = asyncio.get_running_loop()
    transport, viewer = await loop.create_connection(Viewer, "127.0.0.1", port)
    transport.write(request_head("GET", path, [header]))
    return transport, viewer


def read_slowly(port, path, header, bits_per_second, seconds):
    """The last step that a viewer on a thin line has got."""
    with socket.socket() as line:
        line.setsockopt(socket.SOL_SOCKET, socket.SO_RCVBUF, 16_384)  # or loopback hides the line
        line.connect(("127.0.0.1", port))
        line.sendall(request_head("GET", path, [header]))
        received, end = b"", time.monotonic() + seconds
        while time.monotonic() < end:
            received += (chunk := line.recv(4096))
            time.sleep(8 * len(chunk) / bits_per_second)
    return int(FRAME.findall(received)[-1])


async def post(port, path, header, *, message=None, picture=None, fields=None):
    """The status and the body."""
    kind, body = "application/json", json.dumps(message).encode()
    if picture:
        start = f"--{BOUNDARY}\r\nContent-Disposition: form-data; name="
        part = "".join(f'{start}"{key}"\r\n\r\n{text}\r\n' for key, text in (fields or {}).items())
        part += f'{start}"file"; filename="a"\r\n\r\n'
        body = part.encode() + picture + f"\r\n--{BOUNDARY}--\r\n".encode()
        kind = f"multipart/form-data; boundary={BOUNDARY}"
    headers = [header, f"Content-Type: {kind}", f"Content-Length: {len(body)}", "Connection: close"]
    reader, writer = await asyncio.open_connection("127.0.0.1", port)
    writer.write(request_head("POST", path, headers) + body)
    head, _, content = (await reader.read()).partition(b"\r\n\r\n")
    writer.close()
    return int(head.split()[1]), content
