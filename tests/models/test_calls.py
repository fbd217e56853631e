"""Failures that look like replies, and what Inspect's cache makes of them."""

import pytest
from inspect_ai import Task, eval_retry
from inspect_ai.dataset import Sample
from inspect_ai.log import read_eval_log

from making import numbered_rows, table
from rexwild import mcq
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.reading.thinking import without_thinking
from running import command, figures, knows_key, newest_log, run
from servers import Chat, as_json

TOO_LONG = as_json({"error": {"message": "Too long.", "code": "context_length_exceeded"}}, 400)


@pytest.mark.parametrize(
    ("model", "failure"),
    [
        ("vllm/local", ("The answ", "abort")),
        ("openai-api/fake/model", ("", "error")),
        ("openai-api/fake/model", ("The picture sho", "abort")),
        ("openai-api/fake/model", ("The picture sho", "error")),
        ("openai-api/fake/model", ("{A}", "insufficient_system_resource")),
        ("openai-api/fake/model", TOO_LONG),
    ],
)
def test_a_failure_is_no_answer_and_the_cache_does_not_make_it_last(chat, model, failure):
    chat.script, task = lambda request: failure, mcq(table(numbered_rows(1)))
    assert [run(task, model, cache=True).status for _ in range(2)] == ["error", "error"]
    chat.script = knows_key
    assert figures(eval_retry(newest_log().location)[0])["accuracy"] == 1
    assert (figures(run(task, model, cache=True))["accuracy"], len(chat.requests)) == (1, 3)


@pytest.mark.parametrize("reason", ["complete", "eos_token", None])
def test_a_whole_reply_without_a_usual_reason_counts(chat, reason):
    chat.script = lambda request: (knows_key(request), reason)
    assert figures(run(mcq(table(numbered_rows(1)))))["accuracy"] == 1


def test_two_vllm_servers_with_one_name_do_not_share_replies():
    arguments = ["eval", "rexwild/mcq", "-T", f"dataset={table(numbered_rows(2))}", "--model", "vllm/tuned"]
    with Chat(knows_key) as good, Chat(lambda request: "I cannot help with that.") as bad:
        for server, accuracy in (good, 1), (bad, 0), (good, 1):
            command("inspect", *arguments, "--cache", "1W", "--model-base-url", f"{server.url}/v1")
            assert (figures(newest_log())["accuracy"], len(server.requests)) == (accuracy, 2)


def test_top_k_and_any_models_markers_reach_vllm_beside_the_users_own_fields(chat):
    run(mcq(table(numbered_rows(1))), "vllm/tuned-4b", top_k=1, extra_body={"min_p": 0.1})
    body = chat.requests[0].body
    assert [body[name] for name in ("top_k", "skip_special_tokens", "min_p")] == [1, False, 0.1]


def completion(text, finish, prompt=None, **message):
    """As vLLM answers. `prompt` is what `return_prompt_text` brings."""
    choice = {
        "index": 0,
        "message": {"role": "assistant", "content": text, **message},
        "finish_reason": finish,
    }
    return as_json({"id": "1", "model": "m", "choices": [choice], "prompt_text": prompt})


OPENED, CLOSED = (
    "Which?<|im_start|>assistant\n<think>\n",
    "Why <think>?<|turn>model\n<|channel>thought\n<channel|>",
)


@pytest.mark.parametrize(
    ("response", "said", "ending"),
    [
        (completion("{B} fits the rash, but", "length", OPENED), "", "cut_off"),
        (completion("Is it {A}?</think>{B} since since", "length", OPENED), "{B} since since", "cut_off"),
        (
            completion("{B} since since", "length", OPENED, reasoning="Is it {A}?"),
            "{B} since since",
            "cut_off",
        ),
        (completion("Okay. Answer: B, B, B", "repetition", CLOSED), "Okay. Answer: B, B, B", "cut_off"),
        (completion("I think it's {B}. Let me double check the", "length"), "", "cut_off"),
        (completion("Okay, my facts are: an itch, HIV", "length"), "", "cut_off"),
        (completion("{B}. Let me check the", "length"), "{B}. Let me check the", "cut_off"),
        (completion("<|channel>thought\n{A}?<channel|>{B}<turn|>", "stop"), "{B}", "complete"),
    ],
)
def test_a_logged_or_cached_reply_shows_what_was_said_outside_thinking(chat, response, said, ending):
    chat.script, task = lambda request: response, mcq(table(numbered_rows(1)))
    for _ in range(2):
        reply = reply_in(read_eval_log(run(task, "vllm/local", cache=True).location).samples[0].output)
        assert (without_thinking(reply.text), reply.ending, len(chat.requests)) == (said, ending, 1)
    assert chat.requests[0].body["return_prompt_text"]


@pytest.mark.parametrize(
    "rejection",
    [
        "max_tokens=16896 cannot be greater than max_model_len=8192. Please request fewer output tokens.",
        "This model's maximum context length is 8192 tokens. However, you requested 17000 tokens.",
    ],
)
def test_the_default_cap_gives_way_to_a_smaller_context_and_the_users_does_not(chat, rejection):
    refusal = as_json({"error": {"message": rejection}}, 400)
    chat.script = lambda request: refusal if request.body.get("max_tokens") else knows_key(request)
    task = mcq(table(numbered_rows(1)))
    assert figures(run(task, "vllm/local"))["accuracy"] == 1
    assert chat.requests[-1].body["repetition_detection"]["min_count"] == 4
    assert run(task, "vllm/local", max_tokens=9000).status == "error"


def test_another_task_on_the_same_model_is_left_alone(chat):
    run(mcq(table(numbered_rows(1))))
    chat.script = lambda request: ("The picture sho", "abort")
    assert run(Task([Sample("Hello.")])).samples[0].output.error is None
