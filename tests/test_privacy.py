"""A clinic's tables have a marker in every identifying place. docs/privacy.md lists what outputs may hold."""

import json
import re
import shutil
import sqlite3
import zipfile
from contextlib import closing
from pathlib import Path

import inspect_ai
import pandas as pd
import pytest
from inspect_ai.log import read_eval_log, write_eval_log

import invented
import rexwild
from making import as_csv, encoded, picture, write
from rexwild_inspect.study.database import Study
from running import in_this_process, rexwild_command, run
from servers import Files, as_json

ROLES = {role: f"openai-api/fake/{role}" for role in ("grader", "patient")}
FOLDERS = [f"XFOLDERX {n}" for n in range(4)]
MARKER = re.compile(
    rb"(?i)x(folder|file|exif|record|column|heading|history|caption|source|row)x(?![a-z0-9+])"
)
PHOTO = "data:image/"


def unpacked(file):
    if file.suffix == ".sqlite":
        with closing(sqlite3.connect(file)) as database:
            return "".join(database.iterdump()).encode() + file.read_bytes()
    if not zipfile.is_zipfile(file):
        return file.read_bytes()
    with zipfile.ZipFile(file) as archive:
        return b"".join(name.encode() + archive.read(name) for name in archive.namelist())


def markers(place):
    files = [Path(place)] if Path(place).is_file() else [f for f in Path(place).rglob("*") if f.is_file()]
    assert files
    found = (word for file in files for word in MARKER.findall(bytes(file) + b" " + unpacked(file)))
    return {word.decode().lower() for word in found}


@pytest.fixture
def server():
    with Files() as files:
        yield files


@pytest.fixture
def clinic(server, chat):
    """Two photographs are in folders, one is at a URL, and all four are in a zip file."""
    names = [f"{folder}/XFILEX.jpg" for folder in FOLDERS]
    photos = {name: encoded(picture(name), comment="XEXIFX ") for name in names}
    with zipfile.ZipFile(write("clinic/photos.zip", b""), "w") as archive:
        for name, content in photos.items():
            write(f"clinic/{name}", content)
            archive.writestr(name, content)
    server.files = {"XFOLDERX/XFILEX.jpg": photos[names[3]]}
    names[3] = f"{server.url}/XFOLDERX/XFILEX.jpg"
    tables = {
        "questions": lambda n: {
            "question": f"What is {n}?",
            "options": json.dumps([f"key {n}", f"foil {n}", f"lure {n}"]),
            "answer": f"key {n}",
        },
        "cases": lambda n: {
            "diagnosis": f"Gout {n}",
            "opening_message": "Could you look at this?",
            "history": "I am XHISTORYX.",
            "specialty": "Skin",
            "urgency": "urgent",
        },
        "photos": lambda n: {"source": "XSOURCEX", "license": "CC0"},
    }
    for name, own in tables.items():
        private = {"caption": "XCAPTIONX", "Remarks": "XCOLUMNX", "XHEADINGX": "yes"}
        rows = [
            {"id": f"XROWX-{n}", "image": image, "patient_id": f"XRECORDX-{n // 2}", **own(n), **private}
            for n, image in enumerate(names)
        ]
        write(f"clinic/{name}.csv", as_csv([list(rows[0]), *(row.values() for row in rows)]))
    chat.script = lambda r: "{B}" if r.options and "Rate each" not in r.text else invented.reply(r)


def answer_all(folder, answer):
    study = Study(Path(folder))
    _, who = study.invite("A clinician", "resident", "Skin")
    for item in study.items:
        study.save_answer(who, item, answer)


@pytest.mark.usefixtures("clinic")
def test_logs_and_the_report_hold_only_what_is_listed(chat):
    questions, cases = "clinic/questions.csv", "clinic/cases.csv"
    for task, held in (
        (rexwild.mcq(questions, shuffle=False), {"row"}),
        (rexwild.mcq(questions, images="clinic/photos.zip", perturb="other_image"), {"row"}),
        (rexwild.stress(questions), {"row"}),
        (rexwild.visual_required(questions), {"row"}),
        (rexwild.profile(questions), {"row"}),
        (rexwild.image_only(cases), {"row"}),
        (rexwild.image_only(cases, groups="Remarks"), {"row", "column"}),
        (rexwild.image_only(pd.read_csv(cases), images="clinic"), {"row"}),
        (rexwild.interview(cases), {"row", "history"}),
        (rexwild.triage(cases), {"row"}),
        (
            rexwild.judge_check(write("p.csv", "reference,candidate,match,Remarks\nGout,Acne,0,XCOLUMNX")),
            set(),
        ),
    ):
        log = run(task, model_roles=ROLES)
        assert (log.status, markers(log.location)) == ("success", held), log.eval.task
    run(rexwild.mcq(questions, shuffle=False), "openai-api/fake/other")
    assert not re.search("X(?!HISTORY)[A-Z]+X", "".join(request.text for request in chat.requests))
    rexwild_command("report", "logs", "--photographs")
    assert PHOTO + "jpeg" in Path("report/report.html").read_text(encoding="utf-8")
    assert markers("report") == set()


@pytest.mark.usefixtures("clinic")
@pytest.mark.parametrize(("task", "table"), [(rexwild.mcq, "questions"), (rexwild.interview, "cases")])
def test_a_comparison_holds_nothing_that_identifies(task, table):
    base, new = (run(task(f"clinic/{table}.csv"), f"openai-api/fake/{m}", model_roles=ROLES) for m in "ab")
    for form in "text", "markdown", "json":
        write(f"said/{form}", rexwild_command("compare", base.location, new.location, "--format", form))
    assert markers("said") == set()


@pytest.mark.usefixtures("clinic")
@pytest.mark.parametrize(
    ("task", "table", "held"),
    [
        ("mcq", "questions", {"row"}),
        ("image_only", "cases", {"row"}),
        ("interview", "cases", {"row", "history"}),
    ],
)
def test_a_study_and_its_export_hold_only_what_is_listed(task, table, held):
    made = "--task", task, "--dataset", f"clinic/{table}.csv", "--patient", ROLES["patient"]
    rexwild_command("study", "create", "study", *made)
    answer_all("study", {"option": 0} if task == "mcq" else {"differential": ["Acne"], "note": {}})
    rexwild_command("study", "export", "study", "--grader", ROLES["grader"])
    assert markers("study") == markers("study/logs") == held


@pytest.mark.usefixtures("clinic")
def test_a_benchmark_takes_no_caption_and_its_source_only_when_asked():
    log = run(rexwild.author("clinic/photos.csv"))
    rexwild_command("study", "create", "review", "--task", "review", "--log", log.location)
    answer_all("review", {"verdict": "accept"})
    rexwild_command("study", "create", "final", "--task", "final_review", "--log", "review")
    assert markers("logs") == markers("review") == markers("final") == {"caption", "source"}
    rexwild_command("export", "final", "plain")
    rexwild_command("export", log.location, "credited", "--with-source")
    assert (markers("plain"), markers("credited")) == (set(), {"source"})


@pytest.mark.usefixtures("clinic")
@pytest.mark.parametrize("images", [None, "clinic/photos.zip"])
def test_the_error_for_a_lost_photograph_names_its_hash(server, images):
    task = rexwild.mcq("clinic/questions.csv", images=images)
    server.files = {}
    shutil.rmtree(f"clinic/{FOLDERS[0]}")
    write(f"clinic/{FOLDERS[1]}/XFILEX.jpg", encoded(picture(9)))
    write(f"clinic/{FOLDERS[2]}/XFILEX.jpg", "broken")
    zipfile.ZipFile("clinic/photos.zip", "w").close()
    log = run(task)
    notes = [re.search(r"Its address is in ([^'\"]+)", sample.error.message)[1] for sample in log.samples]
    assert [markers(note) >= {"folder", "file"} for note in notes] == [True] * 4
    assert markers("logs") == {"row"}


@pytest.mark.usefixtures("clinic")
@pytest.mark.parametrize(
    "verdict", ["none", as_json({"error": {"message": "no"}}, 400)], ids=["read", "failed"]
)
@pytest.mark.parametrize("scorer", ["error_types", "reasoning_audit"])
def test_scoring_puts_no_photograph_into_a_log_without_them(chat, monkeypatch, scorer, verdict):
    chat.script = lambda request: "The photograph shows a red, raised and scaly patch near the elbow. {B}"
    log = run(rexwild.mcq("clinic/questions.csv", shuffle=False), log_images=False, limit=2)
    chat.script, chat.requests = lambda request: verdict, []
    words = f"inspect score {log.location} --scorer rexwild/{scorer} --action append --overwrite --model-role"
    assert not in_this_process([*words.split(), f"grader={ROLES['grader']}"], monkeypatch)
    assert chat.requests and all(request.images for request in chat.requests)
    assert scorer in read_eval_log(log.location).samples[0].scores
    assert PHOTO.encode() not in unpacked(Path(log.location))


@pytest.mark.usefixtures("clinic")
def test_another_machine_finds_the_photographs_once_it_is_shown_the_dataset(chat, monkeypatch):
    log = run(rexwild.mcq("clinic/questions.csv", shuffle=False), log_images=False)
    monkeypatch.setenv("REXWILD_CACHE", "elsewhere")
    Path("clinic").rename("copy")
    chat.script = lambda request: "geometric"
    with pytest.raises(rexwild.InputError, match="only by its hash"):
        inspect_ai.score(log, rexwild.error_types(), model_roles=ROLES)
    rexwild_command("estimate", "mcq", "-T", "dataset=copy/questions.csv")
    write_eval_log(inspect_ai.score(log, rexwild.error_types(), model_roles=ROLES), "scored.eval")
    rexwild_command("study", "create", "study", "--task", "error_types", "--log", "scored.eval")
    assert (len(list(Path("study/photographs").iterdir())), markers("study")) == (4, set())
