import pytest

from catlab.data.importing.reading import read_collection
from catlab.errors import InputError
from tests.data.test_importing import as_zip, picture, quiet
from tests.data.test_layouts import SPLIT

SCANS = "scan_a_1.jpg scan_b_2.jpg scan_a_3.jpg scan_b_4.jpg"
PETS = "cat/1.jpg cat/2.jpg dog/3.jpg dog/4.jpg"


@pytest.fixture
def read(tmp_path):
    def read(pictures, tables):
        """The class and side of each picture, in the given order."""
        names = pictures.split()
        found = read_collection(as_zip(tmp_path, dict.fromkeys(names, picture(1)) | tables), quiet)
        fates = {name: found.classes[y] for name, y in zip(found.names, found.labels, strict=True)}
        if found.is_test is not None:
            for name, is_test in zip(found.names, found.is_test, strict=True):
                fates[name] += ":test" if is_test else ":train"
        return " ".join(fates.get(name, "-") for name in names)

    return read


def table(head, form, labels=("ripe", "ripe", "green", "green")):
    stems = [name.removesuffix(".jpg") for name in SCANS.split()]
    rows = [
        form.format(stem=stem, label=label, i=i, hot=int(i < 2), cold=int(i >= 2), odd=i % 2)
        for i, (stem, label) in enumerate(zip(stems, labels, strict=True))
    ]
    return "\r\n".join([head, *rows])


@pytest.mark.parametrize(
    ("head", "form"),
    [
        ("filename,label", "{stem}.jpg,{label}"),
        ("", "{stem}.jpg {label}"),
        ("id\tripeness", "{stem}\t{label}"),
        ("filename, ripe, green", "{stem}.jpg, {hot}, {cold}"),
        ("filename,ripe,green\n,(0/1),(0/1)", "{stem}.jpg,{hot}E+00,{cold}E+00"),
        (",ripe,green", "{stem}.jpg,{hot},{cold}"),
        ("image,ripe,green,Unlabeled", "{stem},{hot}.0,{cold}.0,0.0"),
        ("sep=;\nOur fruit, 2026;;\n;;\nNo;Class;File", "{i};{label};C:\\My pics\\{stem}.JPG"),
        (",path,class_id,class_name,camera", '{i},"./x/{stem}.png",{hot},"{label}",{odd}'),
        ("file,width,weight,state\ngone.jpg,1,0.5,ripe", "{stem}.jpg,6{odd},1.{odd}5,{label}"),
    ],
)
def test_a_table_outweighs_the_names(read, head, form):
    assert read(SCANS, {"labels.csv": table(head, form)}) == "ripe ripe green green"


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
@pytest.mark.parametrize("head", ["Файл;Класс", "file;label", ""])
@pytest.mark.parametrize("labels", ["кот кот пёс пёс", "да да нет нет", "Спелое Спелое Зелёное -"])
def test_russian_excel(read, encoding, head, labels):
    text = table(head, "{stem}.jpg;{label}", labels.split())
    assert read(SCANS, {"метки.csv": text.encode(encoding)}) == labels


@pytest.mark.parametrize("labels", ["Käse Käse Brötchen Brötchen", "mûr mûr abîmé abîmé"])
def test_western_excel(read, labels):
    text = table("file;label", "{stem}.jpg;{label}", labels.split())
    assert read(SCANS, {"labels.csv": text.encode("cp1252")}) == labels


@pytest.mark.parametrize(
    ("pictures", "tables", "expected"),
    [
        (  # Roboflow
            "train/1.jpg train/2.jpg valid/1.jpg valid/2.jpg",
            {
                f"{side}/_classes.csv": "filename, a, b\n1.jpg, 1, 0\n2.jpg, 0, 1"
                for side in ("train", "valid")
            },
            SPLIT,
        ),
        (  # Kaggle
            "train_images/001.jpg train_images/002.jpg test_images/001.jpg test_images/003.jpg",
            {"train.csv": "id,target\n1,0\n2,1", "sample_submission.csv": "id,target\n1,0\n3,0"},
            "0 1 - -",
        ),
        (
            "i/1.jpg i/2.jpg i/3.jpg i/4.jpg",
            {"all.csv": "id,kind,split\n1,a,train\n2,b,train\n3,a,test\n4,b,test"},
            SPLIT,
        ),
        (
            "1.jpg 2.jpg 3.jpg 4.jpg",
            {"train.txt": "1.jpg a\n2.jpg b", "val.txt": "3.jpg a\n4.jpg b"},
            SPLIT,
        ),
        (
            "train/a/1.jpg train/b/1.jpg test/1.jpg test/2.jpg",
            {"test.csv": "file,label\n1.jpg,a\n2.jpg,b"},
            SPLIT,
        ),
        ("part1/1.jpg part2/2.jpg part2/3.jpg", {"t.csv": "id,dx\n1,a\n2,a\n3,b"}, "a a b"),
        ("1.jpg 2.jpg 3.jpg 4.jpg", {"t.csv": "id,y\n1,a\n2,b\n3,a\n3,b\n4,N/A"}, "a b - -"),
        (PETS, {"t.csv": "file,label\n1.jpg,0\n3.jpg,1"}, "cat cat dog dog"),
        (PETS, {"t.csv": "file,camera\n1.jpg,a\n2.jpg,b\n3.jpg,a\n4.jpg,b"}, "cat cat dog dog"),
        ("cat.1.jpg dog.2.jpg", {"log.csv": "epoch,loss\n1,0.6\n2,0.5"}, "cat dog"),
    ],
)
def test_tables_with_sides_and_folders(read, pictures, tables, expected):
    assert read(pictures, tables) == expected


@pytest.mark.parametrize(
    ("pictures", "tables", "cause"),
    [
        (SCANS, {"t.csv": table("f,state,light", "{stem},{label},{odd}")}, "columns: state, light"),
        (SCANS, {"t.csv": "file,label\nx.jpg,a\ny.jpg,b"}, "none of them is here"),
        (PETS, {"t.csv": "file,label\n1.jpg,cat\n3.jpg,cat\n4.jpg,dog"}, "“dog” by its folder"),
        ("1.jpg 2.jpg", {"a.csv": "1.jpg,a\n2.jpg,b", "b.csv": "1.jpg,b\n2.jpg,b"}, "a.csv.*b.csv"),
        ("train/1.jpg test/1.jpg test/2.jpg", {"t.csv": "1.jpg,a\n2.jpg,b"}, "folder too"),
        ("1.jpg 2.jpg", {"labels.xlsx": b"PK\3\4"}, "save it as CSV"),
    ],
)
def test_what_a_table_leaves_open_is_refused(read, pictures, tables, cause):
    with pytest.raises(InputError, match=cause):
        read(pictures, tables)
