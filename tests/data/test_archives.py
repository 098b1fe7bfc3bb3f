import zipfile

import pytest

from catlab.data.importing.archives import open_zip

WINDOWS, UNIX = 0, 3


@pytest.mark.parametrize(
    ("encoding", "system", "names"),
    [
        ("cp850", WINDOWS, "Käse,Brot"),
        ("cp850", WINDOWS, "Größe,Äpfel,Öl"),
        ("cp850", WINDOWS, "été,chat à poil"),
        ("cp850", WINDOWS, "maçã,pão,smørrebrød"),
        ("cp866", WINDOWS, "рак,сом"),
        ("cp866", WINDOWS, "ёж,уж"),
        ("cp866", WINDOWS, "А,Б"),
        ("cp866", WINDOWS, "IMGкот,фотоDog"),
        ("cp866", UNIX, "КОШКИ,Собаки"),
        ("utf-8", WINDOWS, "кот,Käse"),
        ("utf-8", WINDOWS, "猫,狗"),
        ("utf-8", UNIX, "Käse,ねこ"),
    ],
)
def test_names_without_the_utf8_flag(tmp_path, encoding, system, names):
    raw = [name.encode(encoding) for name in names.split(",")]
    stubs = {f"{letter * len(name)}/1.jpg": name for letter, name in zip("QZJ", raw, strict=False)}
    with zipfile.ZipFile(path := tmp_path / "a.zip", "w") as archive:
        for stub in stubs:
            entry = zipfile.ZipInfo(stub)
            entry.create_system = system
            archive.writestr(entry, b"picture")
    for stub, name in stubs.items():
        path.write_bytes(path.read_bytes().replace(stub.encode(), name + b"/1.jpg"))
    with open_zip("a.zip", path) as listing:
        assert {entry.parts[0] for entry in listing.entries} == set(names.split(","))
