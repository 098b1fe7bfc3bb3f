import base64
import io
import re
import socket
from contextlib import ExitStack

import pytest
from PIL import Image

from catlab.data.pictures.reader import read_picture
from catlab.web.throttle import Quota
from tests.support import KEY, Server, control, import_zip, new_run, ok, pets_zip, picture_file

# All that a guest may call with the class's code and the id of the teacher's run. A new route
# fails the test below until it is listed here or refuses them.
OPEN_TO_GUESTS = {
    "GET /",
    "GET /healthz",
    "GET /camera",
    "GET /join",
    "GET /remote",
    "POST /api/pairing",
    "GET /join/{code}",
    "GET /api/datasets",
    "GET /api/encoder",
    "POST /api/runs",
    "POST /api/pictures",
    "DELETE /api/pictures/{picture_id}",
    "POST /api/reels",
    "GET /api/rooms/{code}/events",
    "GET /api/rooms/{code}/snapshot",
    "POST /api/rooms/{code}/classify",
    "POST /api/rooms/{code}/why",
    "POST /api/rooms/{code}/offers",
    "GET /api/rooms/{code}/mine",
    "GET /api/rooms/{code}/mine/{photo_id}.png",
    "DELETE /api/rooms/{code}/mine/{photo_id}",
    "POST /api/rooms/{code}/branches",
    "POST /api/rooms/{code}/board",
    "POST /api/rooms/{code}/answers",
    "GET /api/rooms/{code}/me",
    "PUT /api/rooms/{code}/me",
}


@pytest.fixture(scope="module")
def lesson(shared_server):
    """The ids of everything that a teacher has, by the names of the path parameters."""
    host = shared_server.host
    dataset = import_zip(host, pets_zip(), "private")
    run = new_run(host, dataset="private")
    control(host, run, "step")
    code = ok(host.post("/api/rooms", json={"run": run["id"]}))["code"]
    ok(host.post(f"/api/rooms/{code}/offers", files={"file": picture_file()}, data={"label": 1}))
    return {
        "run_id": run["id"],
        "digest": re.search("[0-9a-f]{8,}", run["dots"]["sheet"])[0],
        "code": code,
        "dataset_id": dataset["id"],
        "photo_id": ok(host.get(f"/api/rooms/{code}/offers"))[0]["id"],
        "import_id": ok(host.post("/api/imports", json={"dataset": dataset["id"]}))["id"],
    }


def test_every_route_is_closed_to_guests_unless_listed(shared_server, lesson):
    host, guest = shared_server.host, shared_server.guest()
    routes = [
        (method.upper(), template)
        for template, methods in ok(host.get("/openapi.json"))["paths"].items()
        for method in methods
        if "lesson" not in template
    ]
    assert {" ".join(route) for route in routes} > OPEN_TO_GUESTS
    before = [ok(host.get(path)) for path in ("/api/runs", "/api/datasets", "/api/rooms")]
    for method, template in routes:
        if f"{method} {template}" not in OPEN_TO_GUESTS:
            path = re.sub(r"\{(\w+)\}", lambda match: lesson.get(match[1], "0"), template)
            status = guest.request(method, path, json={}).status_code
            owned = re.search("{run_id}|{reel_id}|{digest}", template) and not re.search(
                "script|teach|reels.*save", path
            )
            hidden = "/sheets/" in path or (path.endswith("/features") and method != "DELETE")
            assert status == (404 if owned or hidden else 403), path
    assert [ok(host.get(path)) for path in ("/api/runs", "/api/datasets", "/api/rooms")] == before


def test_a_guest_sees_no_private_dataset(shared_server, lesson):
    guest, room = shared_server.guest(), f"/api/rooms/{lesson['code']}"
    assert [entry["name"] for entry in ok(guest.get("/api/datasets"))] == ["drawn", "negatives"]
    assert guest.post("/api/runs", json={"dataset": "private"}).status_code == 404
    assert guest.post(f"{room}/board", json={"run": lesson["run_id"]}).status_code == 404


def test_a_guests_run_is_theirs_alone_bounded_and_never_kept(shared_server):
    owner, other = shared_server.guest(), shared_server.guest()
    run = new_run(owner, steps=10_000)
    assert control(owner, run, "step")["step"] == 1
    assert other.post(f"/api/runs/{run['id']}/control", json={"action": "step"}).status_code == 404
    assert owner.patch(f"/api/runs/{run['id']}", json={"steps": 10_001}).status_code == 422
    assert run["id"] not in shared_server.host.get("/api/runs").text


def blank(width, height):
    Image.new("1", (width, height)).save(file := io.BytesIO(), "PNG")
    return file.getvalue()


def test_an_iphones_photo_reads_the_same_for_a_guest(shared_server, shared_data):
    photo = (shared_data / "pictures/heic_iphone13_p3_rotated_12mp.heic").read_bytes()
    guest = shared_server.guest()
    answer = ok(guest.post(f"/api/runs/{new_run(guest)['id']}/classify", files={"file": photo}))
    assert base64.b64decode(answer["pixels"]) == read_picture(photo).tobytes()


def test_uploads_in_progress_are_bounded_for_each_guest_and_in_all():
    quota = Quota(each=10, total=15)
    asked = [("a", 10), ("a", 1), ("b", 6), ("b", 5)]
    assert [quota.take(*ask) for ask in asked] == [True, False, False, True]
    quota.give_back("a", 10)
    assert quota.take("a", 10)


def test_a_guests_upload_limits_from_both_sides(shared_server):
    guest = shared_server.guest()
    path, picture = f"/api/runs/{new_run(guest)['id']}/classify", picture_file(format="JPEG")
    for content, status in [
        *[(picture.ljust(25_000_000, b"\0"), 200)] * 3,  # each gives its share of the quota back
        (picture.ljust(25_000_001, b"\0"), 413),
        (blank(10_000, 6500), 200),
        (blank(10_000, 6501), 413),
        (blank(10_000, 6500)[:-100], 422),
    ]:
        assert guest.post(path, files={"file": content}).status_code == status
    without_length = (b" " * 10_000 for _ in range(5))
    assert guest.post("/api/runs", content=without_length).status_code == 413


def test_a_guests_claim_of_a_huge_upload_is_refused_before_it_is_sent(shared_server):
    with socket.create_connection(("127.0.0.1", shared_server.port), timeout=10) as line:
        line.sendall(
            b"POST /api/imports/x/files HTTP/1.1\r\nHost: 127.0.0.1\r\n"
            b"Content-Type: multipart/form-data; boundary=x\r\nContent-Length: 900000000\r\n\r\n"
        )
        assert line.recv(100).startswith(b"HTTP/1.1 413")


@pytest.mark.parametrize("path", ["/join", "/events", "/api/runs/none/events"])
def test_one_guests_flood_stops_only_that_guest(shared_server, path):
    flooder = shared_server.guest()
    assert any(flooder.get(path).status_code == 429 for _ in range(600))
    assert shared_server.guest().get("/join").status_code == 200


def test_one_guest_cannot_take_all_of_a_classs_streams(shared_server, lesson):
    hog, path = shared_server.guest(), f"/api/rooms/{lesson['code']}/events"
    hog.get("/join")
    with ExitStack() as held:
        clients = [hog] * 9 + [shared_server.guest()]
        statuses = [held.enter_context(each.stream("GET", path)).status_code for each in clients]
    assert statuses == [200] * 8 + [429, 200]


def test_wrong_codes_lock_a_device_but_not_its_classmates(shared_server, lesson):
    prankster, right = shared_server.guest(), f"/api/rooms/{lesson['code']}/snapshot"
    statuses = [prankster.get(f"/api/rooms/WRONG{i}/snapshot").status_code for i in range(15)]
    assert (statuses[0], statuses[-1]) == (404, 429)
    assert prankster.get(right).status_code == 429
    assert shared_server.guest().get(right).status_code == 200


def test_the_printed_link_makes_the_host_and_hides_the_key(shared_server):
    browser = shared_server.guest(follow_redirects=True)
    assert browser.get("/?key=wrong").status_code == 403
    assert browser.get("/api/runs", headers={"Authorization": "Bearer wrong"}).status_code == 403
    page = browser.get(f"{shared_server.link}&lang=ru")
    assert str(page.url) == f"{shared_server.url}/?lang=ru"
    assert KEY not in page.text + str(browser.cookies)
    assert "httponly" in page.history[0].headers["set-cookie"].lower()
    assert browser.get("/api/runs").status_code == 200


@pytest.mark.parametrize(
    ("name", "private", "shared"),
    [
        ("localhost:8000", 200, 200),
        ("[::1]:8000", 200, 200),
        ("192.168.1.5:8000", 403, 200),
        ("laptop.local", 403, 200),
        ("rebound.example.com", 403, 403),
        ("localhost.example.com", 403, 403),
    ],
)
def test_the_host_header(server, shared_server, name, private, shared):
    found = [
        s.host.get("/healthz", headers={"Host": name}).status_code for s in (server, shared_server)
    ]
    assert found == [private, shared]


@pytest.mark.parametrize(
    "headers",
    [
        {"Origin": "https://example.com"},
        {"Origin": "http://127.0.0.1:1"},
        {"Origin": "null"},
        {"Sec-Fetch-Site": "cross-site"},
    ],
)
def test_another_website_can_do_nothing(server, shared_server, headers):
    for each in (server, shared_server):
        assert each.host.post("/api/runs", json={}, headers=headers).status_code == 403
        assert each.host.post("/api/runs", json={}, headers={"Origin": each.url}).status_code == 201


def test_the_public_url_is_accepted_and_goes_in_the_qr_code(tmp_path):
    public = "https://cats.example.org"
    with Server(tmp_path, "--share", "--public-url", f"{public}/") as server:
        headers = {"Host": "cats.example.org", "Origin": public}
        room = ok(
            server.host.post(
                "/api/rooms", json={"run": new_run(server.host)["id"]}, headers=headers
            )
        )
        assert room["url"] == f"{public}/join/{room['code']}"


def test_cookies_are_secure_behind_a_proxy_that_is_not_on_loopback(tmp_path, monkeypatch):
    monkeypatch.setenv("FORWARDED_ALLOW_IPS", "")  # uvicorn believes no proxy, as in a container
    with Server(tmp_path, "--share", "--public-url", "https://cats.example.org") as server:
        for headers, secure in [
            ({"Host": "cats.example.org"}, True),
            ({"Host": "laptop.local", "X-Forwarded-Proto": "https"}, True),
            ({}, False),  # the teacher's own link to 127.0.0.1 must still work
        ]:
            cookies = (
                server.guest().get(server.link, headers=headers).headers.get_list("set-cookie")
            )
            assert ["Secure" in cookie for cookie in cookies] == [secure, secure]
