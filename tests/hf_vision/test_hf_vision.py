import base64
import signal
import subprocess
import sys
import threading
from pathlib import Path

import anyio
import pytest
from inspect_ai import Task
from inspect_ai import eval as run
from inspect_ai.dataset import Sample
from inspect_ai.model import (
    ChatMessageAssistant,
    ChatMessageSystem,
    ChatMessageUser,
    ContentAudio,
    ContentImage,
    ContentReasoning,
    ContentText,
    GenerateConfig,
    get_model,
)

pytest.importorskip("torch")

from rexwild import mcq
from rexwild_inspect.errors import InputError
from rexwild_inspect.hf_vision.engine import generation, libraries
from rexwild_inspect.hf_vision.request import to_request
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.questions.outcome import Reply
from tiny_models import SMOLVLM, picture, request, save

SHORT = GenerateConfig(max_tokens=4)


@pytest.fixture(scope="module")
def tiny(tmp_path_factory):
    return f"hf-vision/{save('gemma3', tmp_path_factory.mktemp('gemma3'))}"


def image(seed):
    return ContentImage(image=f"data:image/png;base64,{base64.b64encode(picture(seed).data).decode()}")


def shown(text):
    return [ChatMessageUser(content=[image(1), ContentText(text=text)])]


def test_a_real_model_runs_and_the_log_says_how():
    options = {"processor": {"do_image_splitting": False}}
    samples = [Sample(shown(text)) for text in ("Is this a photograph of a dog?", "Name its <image> colour.")]
    [log] = run(Task(samples), model=f"hf-vision/{SMOLVLM}", model_args=options, max_tokens=3)

    assert log.status == "success"
    assert log.eval.model_args == options
    first, second = sorted((s.output for s in log.samples), key=lambda o: o.usage.input_tokens_cache_read)
    assert log.samples[0].output.completion.startswith("No")
    assert len(first.metadata["revision"]) == 40
    assert first.metadata["dtype"] in ("bfloat16", "float32")
    assert first.usage.input_tokens_cache_read == 0
    assert 64 < first.usage.input_tokens < 128
    usage = second.usage
    assert usage.input_tokens < 64 < usage.input_tokens_cache_read
    assert usage.total_tokens == usage.input_tokens + usage.input_tokens_cache_read + usage.output_tokens


def test_questions_get_the_same_cap_as_on_vllm(tiny):
    [log] = run(mcq("demo"), model=tiny, limit=1, stop_seqs=list("abcdefghijklmnopqrstuvwxyz"))
    [config] = [event.config for event in log.samples[0].events if event.event == "model"]
    assert (config.max_tokens, config.extra_body, config.temperature) == (16_896, {"answer_tokens": 512}, 0)


def test_the_log_says_that_the_prompt_opened_the_thinking(tmp_path):
    template = Path(save("gemma3", tmp_path)) / "chat_template.jinja"
    template.write_text(template.read_text() + "<think>\n")
    [log] = run(mcq("demo"), model=f"hf-vision/{tmp_path}", limit=1, max_tokens=3)
    output = log.samples[0].output
    assert output.completion
    assert reply_in(output) == Reply(f"<think>{output.completion}", "cut_off")


def test_messages_and_config_reach_the_engine():
    messages = [
        ChatMessageSystem(content=[ContentText(text="Be brief."), ContentText(text="Be kind.")]),
        ChatMessageUser(content=[image(1), ContentText(text="and"), image(2)]),
        ChatMessageAssistant(content=[ContentReasoning(reasoning="Hm.")]),
        ChatMessageUser(content="Well?"),
    ]
    decoding = {"max_tokens": 9, "temperature": 0.5, "top_p": 0.9, "top_k": 3, "seed": 7, "stop_seqs": ("}",)}
    expected = request((picture(1), "and", picture(2)), "", "Well?", system="Be brief.\nBe kind.", **decoding)
    assert to_request(messages, GenerateConfig(**decoding)) == expected


@pytest.mark.parametrize(
    ("content", "config", "message"),
    [
        ("Which?", {"presence_penalty": 1}, "does not support presence_penalty"),
        ("Which?", {"num_choices": 2}, "does not support num_choices"),
        ("Which?", {"max_tokens": 0}, "at least 1"),
        ([ContentImage(image="photo.jpg")], {}, "data URIs, not photo.jpg"),
        ([ContentAudio(audio="a.wav", format="wav")], {}, "not audio"),
    ],
)
def test_what_cannot_be_honoured_is_refused(content, config, message):
    with pytest.raises(InputError, match=message):
        to_request([ChatMessageUser(content=content)], GenerateConfig(**config))


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"dtpye": "float32"}, "no option dtpye"),
        ({"processor": "small"}, "takes a mapping"),
        ({"cache_mb": "2GB"}, "whole number"),
        ({"device": 0}, "takes text"),
    ],
)
def test_a_bad_option_fails_before_any_call(options, message):
    with pytest.raises(InputError, match=message):
        get_model("hf-vision/lab/model", **options)


def test_naming_a_model_loads_neither_torch_nor_transformers():
    code = (
        "import sys; from inspect_ai.model import get_model; before = set(sys.modules);"
        "get_model('hf-vision/lab/model');"
        "print(sorted({'torch', 'transformers'} & (set(sys.modules) - before)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "[]"


def test_a_missing_extra_is_named_and_not_sought_again(monkeypatch):
    sought = []
    monkeypatch.setattr(libraries, "find_spec", sought.append)
    model = get_model("hf-vision/lab/without-the-extra", memoize=False)
    for _ in range(2):
        with pytest.raises(InputError, match=r"pip install '\.\[local\]'"):
            anyio.run(model.generate, "Which?")
    assert sought.count("torch") == 1


def test_a_torchvision_built_for_another_torch_is_named(tmp_path, monkeypatch):
    (tmp_path / "torchvision.py").write_text("raise RuntimeError('operator torchvision::nms does not exist')")
    (tmp_path / "torchvision-0.1.dist-info").mkdir()
    (tmp_path / "torchvision-0.1.dist-info/METADATA").write_text("Name: torchvision\nVersion: 0.1\n")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.delitem(sys.modules, "torchvision", raising=False)
    with pytest.raises(InputError, match=r"torchvision 0\.1 doesn't work with torch 2\..*pip install"):
        anyio.run(get_model("hf-vision/lab/mismatched", memoize=False).generate, "Which?")


def test_roles_share_weights_only_when_their_options_agree(monkeypatch, tiny):
    loads, load = [], generation.load
    monkeypatch.setattr(
        generation, "load", lambda settings: loads.append(settings.cache_mb) or load(settings)
    )
    models = [get_model(tiny, config=SHORT, memoize=False, cache_mb=size) for size in (5, 5, 6)]
    assert loads == []
    for model in models:
        anyio.run(model.generate, "Which?")
    assert loads == [5, 6]


def test_the_event_loop_runs_on_and_can_cancel(monkeypatch, tiny):
    started, answer, model = threading.Event(), generation.Engine.answer, get_model(tiny, config=SHORT)

    def endless_when_asked(engine, asked, checkpoint):
        while asked.messages[0].parts == ("For ever?",):
            started.set()
            checkpoint()
        return answer(engine, asked, checkpoint)

    monkeypatch.setattr(generation.Engine, "answer", endless_when_asked)

    async def cancel_then_ask():
        async with anyio.create_task_group() as group:
            for _ in range(3):
                group.start_soon(model.generate, "For ever?")
            while not started.is_set():
                await anyio.sleep(0.01)
            group.cancel_scope.cancel()
        return await model.generate(shown("Which?"))

    assert anyio.run(cancel_then_ask).usage.output_tokens > 0


@pytest.mark.skipif(sys.platform == "win32", reason="sends SIGINT")
def test_ctrl_c_in_the_middle_of_a_reply_exits_cleanly(tiny):
    code = f"""
import anyio, signal, torch
from inspect_ai.model import get_model
from rexwild_inspect.hf_vision.engine.generation import Engine

def endless(engine, request, checkpoint):
    print("generating", flush=True)
    while True:
        torch.ones(500, 500) @ torch.ones(500, 500)
        checkpoint()

Engine.answer = endless
signal.signal(signal.SIGINT, signal.default_int_handler)
try:
    anyio.run(get_model({tiny!r}).generate, "Which?")
except KeyboardInterrupt:
    raise SystemExit(3)
"""
    with subprocess.Popen([sys.executable, "-c", code], stdout=subprocess.PIPE, text=True) as process:
        assert process.stdout.readline() == "generating\n"
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 3
