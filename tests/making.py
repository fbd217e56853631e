"""Photographs and tables for tests."""

import csv
import io
import random
from pathlib import Path

from PIL import Image

HEADER = ["file_name", "question", "choice_a", "choice_b", "choice_c", "choice_d", "answer", "tag"]
ROWS = [
    ["images/a.jpg", "Which eye, if any, is red?", "Left eye", "Right eye", "None", "", "None", "Eyes"],
    ["images/a.jpg", 'How long is the "scar"?', "1", "2.50", "17", "NA", "17", "Skin & Hair"],
    ["images/b.jpg", "Which point is lowest?\nSee the labels.", "B", "A", "Café", "", "A", "Eyes"],
]


def encoded(image, kind="JPEG", **options):
    buffer = io.BytesIO()
    image.save(buffer, kind, **options)
    return buffer.getvalue()


def picture(seed=0, size=(48, 32)):
    """Smooth, different for each seed, and always darker on the left."""
    noise = Image.frombytes("RGB", (4, 4), random.Random(seed).randbytes(48)).resize(size)
    ramp = Image.linear_gradient("L").rotate(90).resize(size).convert("RGB")
    return Image.blend(noise, ramp, 0.6)


def jpeg(seed=0):
    return encoded(picture(seed))


def write(path, content):
    path = Path(path)
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return str(path)


def as_csv(rows, **options):
    text = io.StringIO()
    csv.writer(text, **options).writerows(rows)
    return text.getvalue()


def table(rows=ROWS, header=HEADER, path="set/questions.csv"):
    """A table, and a photograph for each name in its first column."""
    for name in {name for row in rows for name in row[0].split(";")}:
        write(Path(path).parent / name, jpeg(name))
    return write(path, as_csv([header, *rows]))


def numbered_rows(count):
    """Two questions a photograph; the key is always the option that starts with `key`."""
    return [
        [
            f"images/{n // 2}.jpg",
            f"Question {n}?",
            f"key {n}",
            f"foil {n}",
            f"lure {n}",
            f"decoy {n}",
            f"key {n}",
            "T",
        ]
        for n in range(count)
    ]


def real_rows(data):
    with (data / "rexinthewild/metadata.csv").open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file))


def real_figures(data):
    """A stand-in for each real figure, under its path in PubMed Central's bucket."""
    names = {row["file_name"].removeprefix("images/") for row in real_rows(data)}
    return {name.replace("_", ".1/", 1): jpeg(name) for name in names}
