"""A new user's mistakes each get one line that says what to do, before any call."""

import socket

import pytest

from making import as_csv, jpeg, numbered_rows, table, write
from rexwild import image_only, mcq
from rexwild_inspect.hf_vision.engine import libraries
from running import MODEL, run
from running import in_this_process as command

GRADER = "--model-role grader=openai-api/fake/grader"
SCORE = f"inspect score LOG --action append --overwrite {GRADER} --scorer rexwild/"


@pytest.mark.parametrize(
    ("line", "advice"),
    [
        (f"inspect eval rexwild/mcq --model {MODEL} -T dataset=", "name is empty"),
        (f"inspect eval rexwild/image_only --model {MODEL} {GRADER} -T dataset=", "name is empty"),
        (f"inspect eval rexwild/mcq --model {MODEL} -T dataset=scin", "questions are: rexinthewild, vqa_rad"),
        (f"inspect eval rexwild/mcq --model {MODEL} -T perturb=pressure", "is three conditions"),
        (f"inspect eval rexwild/judge_check --model {MODEL} -T dataset=demo", "pairs are: craftmd."),
        (
            f"inspect eval rexwild/stress --model {MODEL} -T dataset=set -T conditions=mirror",
            "applies to none",
        ),
        (f"inspect eval rexwild/interview --model {MODEL} -T dataset=cases.csv", "has a history"),
        (f"{SCORE}concordance", "is for logs of image_only and interview"),
        (f"{SCORE}under_condition -S name=miror", "Use one of: original"),
        ("rexwild study create s --task diagnosis_pairs --log LOG", "is not a log of rexwild/image_only"),
        ("rexwild study create s --task review --log nowhere", "There is no log"),
        ("rexwild export logs out", "0 finished logs of rexwild/author"),
        ("rexwild study create cases.csv/s --task mcq --dataset demo", "can't be made"),
    ],
)
def test_one_line_and_no_call(line, advice, chat, monkeypatch, capfd):
    log = run(mcq(table(numbered_rows(1))))
    write("cases.csv", as_csv([["id", "images", "diagnosis"], [1, write("a.jpg", jpeg()), "Gout"]]))
    assert command(line.replace("LOG", log.location).split(), monkeypatch) == 1
    lines = capfd.readouterr().err.strip().splitlines()
    [message] = [line for line in lines if not line.startswith("Read ")]
    assert advice in message
    assert len(chat.requests) == 1


@pytest.mark.parametrize(
    ("model", "grader", "advice"),
    [
        ("hf-vision/a/b", MODEL, "pip install '.[local]'"),
        ("vllm/a/b", MODEL, "pip install '.[vllm]'"),
        (MODEL, "vllm/a/b", "pip install '.[vllm]'"),
    ],
)
def test_a_missing_extra_is_named_and_costs_no_call(model, grader, advice, chat, monkeypatch):
    monkeypatch.delenv("VLLM_BASE_URL")
    monkeypatch.setattr(libraries, "find_spec", lambda name: None)
    monkeypatch.setattr("rexwild_inspect.models.local_models.find_spec", lambda name: None)
    assert advice in run(image_only("demo"), model, model_roles={"grader": grader}).error.message
    assert chat.requests == []


def test_a_local_grader_that_cannot_load_costs_no_call(chat):
    log = run(image_only("demo"), model_roles={"grader": "hf-vision/./nowhere"})
    assert "no such folder" in log.error.message
    assert chat.requests == []


def test_a_port_in_use(monkeypatch, capfd):
    command(["rexwild", "study", "create", "s", "--task", "mcq", "--dataset", table()], monkeypatch)
    with socket.create_server(("127.0.0.1", 0)) as taken:
        assert command(["rexwild", "study", "serve", "s", "--port", str(taken.getsockname()[1])], monkeypatch)
    assert "Change --port" in capfd.readouterr().err
