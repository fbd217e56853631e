import json
import sys
import time
from pathlib import Path

import pytest
from inspect_ai.log import read_eval_log
from inspect_ai.model import get_model

from making import HEADER, as_csv, jpeg, numbered_rows, real_figures, real_rows, table, write
from rexwild import InputError, mcq
from running import MODEL, command, figures, knows_key, newest_log, run
from servers import as_json


def number(request):
    return int(request.stem.split()[-1].rstrip("?"))


def test_importing_the_plugin_loads_nothing_heavy():
    code = "import sys, rexwild; print(*sys.modules)"
    loaded = set(command(Path(sys.executable).name, "-c", code).stdout.split())
    assert not loaded & {"torch", "transformers", "datasets", "pandas", "statsmodels", "scipy", "pyarrow"}


def test_the_demo_runs_from_the_command_line_and_rescoring_gives_the_same_figures(chat):
    arguments = ["eval", "rexwild/mcq", "-T", "dataset=demo", "--model", MODEL, "--display", "plain"]
    shown = command("inspect", *arguments, COLUMNS="80").stdout
    log = newest_log()
    assert (log.eval.task, len(log.samples)) == ("rexwild/mcq", 16)
    assert len({sample.metadata["topic"] for sample in log.samples}) == 7
    assert "not a benchmark" in log.eval.dataset.name
    assert "Surgical & Procedural: accuracy" in shown
    assert "hooks" not in shown
    rescore = ["--scorer", "rexwild/chosen_option", "--action", "overwrite", "--output-file", "again.eval"]
    command("inspect", "score", log.location, *rescore)
    assert figures(read_eval_log("again.eval")) == figures(log)
    assert len(chat.requests) == 16


def test_a_model_that_knows_the_real_keys_scores_one(data, chat, pmc):
    pmc.files = real_figures(data)
    keys = {(jpeg(row["file_name"][7:]), row["question"].strip()): row["answer"] for row in real_rows(data)}
    chat.script = lambda request: request.choose(" ".join(keys[request.images[0], request.stem].split()))
    result = figures(run(mcq(str(data / "rexinthewild/labelled_choices.csv"), seed=11), log_buffer=1000))
    assert (result["accuracy"], round(result["chance"], 4), len(chat.requests)) == (1.0, 0.2244, 954)
    assert result["wilson_lower"] == pytest.approx(954 / (954 + 1.959964**2))


@pytest.mark.parametrize("seed", [0, 1, 2027])
def test_a_model_that_knows_the_key_scores_one_under_any_seed(chat, seed):
    chat.script = knows_key
    log = run(mcq(table(numbered_rows(12)), seed=seed))
    assert figures(log)["accuracy"] == 1
    assert all(sample.scores["chosen_option"].answer == sample.target for sample in log.samples)
    assert len({knows_key(request) for request in chat.requests}) > 2


def test_a_questions_order_depends_on_nothing_but_itself_and_the_seed(chat):
    def orders(rows, limit=None, **arguments):
        chat.requests.clear()
        run(mcq(table(rows), **arguments), limit=limit)
        return {request.stem: request.options for request in chat.requests}

    rows = numbered_rows(8)
    whole = orders(rows)
    assert orders(rows[:0:-1], limit=5).items() <= whole.items()
    assert orders(rows, seed=1) != whole
    assert orders(rows, shuffle=False) == {row[1]: row[2:6] for row in rows}


def test_the_request_holds_the_photograph_first_and_nothing_that_tells(chat):
    row = [
        "images/melanoma.jpg",
        "Is {options} text? \\1",
        "Yes {question}",
        "No",
        "",
        "",
        "No",
        "Secret topic",
    ]
    run(mcq(table([[*row, "Telling title"]], [*HEADER, "title"]), shuffle=False))
    [request] = chat.requests
    assert [part["type"] for part in request.messages[1]["content"]] == ["image_url", "text"]
    assert request.images == [jpeg(row[0])]
    assert "\n\nIs {options} text? \\1\n\n[A] Yes {question}\n[B] No\n\n" in request.last
    assert "patient's own left" in request.last
    assert not [word for word in ("melanoma", "Secret", "Telling") if word in json.dumps(request.body)]


@pytest.mark.parametrize(
    ("arguments", "present", "absent"),
    [
        ({"perspective": "viewer"}, "viewer's left", "patient"),
        ({"perspective": "none"}, "best option. Reply", "left"),
        ({"reasoning": True}, "step by step", "no explanation"),
    ],
)
def test_instructions(chat, arguments, present, absent):
    run(mcq(table(numbered_rows(1)), **arguments))
    assert present in chat.requests[0].last
    assert absent not in chat.requests[0].last


def test_a_template_sets_the_wording_and_the_photographs_place(chat):
    template = write(
        "t.md", "\ufeff# System\r\nBe brief.\r\n# User\r\n{question}\r\n{options}\r\nSay {A}.\r\n{photo}\r\n"
    )
    run(mcq(table(numbered_rows(1)), template=template, shuffle=False, perspective="viewer"))
    system, user = chat.requests[0].messages
    assert system["content"] == "Be brief."
    assert [part["type"] for part in user["content"]] == ["text", "image_url"]
    assert user["content"][0]["text"].startswith("Question 0?\n[A] key 0\n")
    assert "Say {A}.\n\nLeft and right mean the viewer's" in user["content"][0]["text"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ({"perspective": "patinet"}, 'Did you mean "patient"'),
        ({"shuffle": "maybe"}, "shuffle: "),
        ({"seed": "x"}, "seed: "),
        ({"max_edge": 3}, "greater than or equal to 64"),
        ({"topics": "Ears"}, 'no "Ears"'),
        ({"template": "gone.md"}, "gone.md can't be read"),
        ({"template": "typo.md"}, "{choices} is not a placeholder"),
        ({"dataset": "gone.csv"}, "no file or folder"),
        ({"dataset": "set/gone.csv"}, "no file or folder"),
        ({"images": "gone"}, "no folder"),
    ],
)
def test_bad_arguments_are_refused_before_any_call(arguments, message):
    write("typo.md", "{question} {choices}")
    with pytest.raises(InputError, match=message):
        mcq(**{"dataset": table(), **arguments})


def test_every_kind_of_non_answer_is_wrong_and_stays_in_the_denominator(chat):
    replies = [
        "I'm sorry, I can't help with medical images.",
        "A close-up of some skin.",
        ("Let me think. The first thing to notice is", "length"),
        ("{A}", "content_filter"),
        "{B}",
        "{A}",
        "<think>{B}?</think> {A}",
        ("{A} because the", "length"),
    ]
    chat.script = lambda request: replies[number(request)]
    result = figures(run(mcq(table(numbered_rows(8)), shuffle=False)))
    shares = [result[name] * 8 for name in ("accuracy", "abstained", "unreadable", "cut_off", "filtered")]
    assert shares == [3, 1, 1, 1, 1]


def test_epochs_do_not_narrow_the_intervals_and_one_question_works(chat):
    task = mcq(table(numbered_rows(6)))
    assert figures(run(task, epochs=3)) == pytest.approx(figures(run(task, epochs=1)))
    single = figures(run(task, limit=1))
    assert (single["clustered_lower"], single["clustered_upper"]) == (0, 1)


def test_a_provider_error_fails_the_run_and_a_retry_finishes_it_with_fresh_data(chat):
    errors = {
        1: as_json({"error": {"message": "bad"}}, 400),
        2: as_json({"error": {"message": "too long", "code": "context_length_exceeded"}}, 400),
    }
    chat.script = lambda request: errors.get(number(request)) or knows_key(request)
    rows = numbered_rows(6)
    command("inspect", "eval", "rexwild/mcq", "-T", f"dataset={table(rows)}", "--model", MODEL, check=False)
    failed = newest_log()
    assert (failed.status, sum(not sample.error for sample in failed.samples)) == ("error", 4)

    rescore = ["--scorer", "rexwild/chosen_option", "--action", "overwrite", "--output-file", "again.eval"]
    command("inspect", "score", failed.location, *rescore)
    assert read_eval_log("again.eval").results.scores[0].metrics["accuracy"].value == 1

    errors.clear()
    chat.requests.clear()
    rows[5][6], rows[4][7] = "foil 5", "Renamed"
    table(rows)
    command("inspect", "eval-retry", failed.location)
    assert sorted(map(number, chat.requests)) == [1, 2, 4, 5]
    assert newest_log().eval.task_version == mcq("set").version != failed.eval.task_version
    assert (figures(newest_log())["accuracy"], len(newest_log().samples)) == (5 / 6, 6)


def test_eval_set_reuses_a_log_only_for_the_same_data(chat):
    from inspect_ai import eval_set

    def accuracy():
        _, [log] = eval_set(mcq("set"), "sets", model=MODEL, log_dir_allow_dirty=True)
        return figures(log)["accuracy"]

    chat.script = knows_key
    rows = numbered_rows(2)
    table(rows)
    assert (accuracy(), accuracy(), len(chat.requests)) == (1, 1, 2)
    rows[0][6] = "foil 0"
    table(rows)
    assert accuracy() == 0.5


def test_an_edited_template_or_local_figure_changes_the_sample_ids():
    def ids(**arguments):
        return mcq("set", **arguments).dataset[0].id, mcq("set").dataset[0].metadata["question_id"]

    write("set/questions.csv", as_csv([HEADER, ["images/PMC1_gr1.jpg", *numbered_rows(1)[0][1:]]]))
    seen = [ids()]
    for version in 1, 2:
        write("set/images/PMC1_gr1.jpg", jpeg(version))
        seen.append(ids())
    seen += [ids(template=write("t.md", f"{word} {{question}} {{options}}")) for word in ("One", "Two")]
    assert (len({sample for sample, _ in seen}), len({question for _, question in seen})) == (5, 1)


def settings(request):
    body = {
        **request.body,
        "max_tokens": request.body.get("max_completion_tokens", request.body.get("max_tokens")),
    }
    return {name: body[name] for name in ("temperature", "top_p", "max_tokens") if body.get(name) is not None}


def test_hosted_models_get_no_settings_local_ones_are_greedy_and_the_users_win(chat):
    task = mcq(table(numbered_rows(1)))
    run(task)
    run(task, "vllm/local")
    run(task, "vllm/local", temperature=0.7)
    run(task, get_model("vllm/other"), temperature=0.5, max_tokens=9)
    assert list(map(settings, chat.requests)) == [
        {},
        {"temperature": 0, "max_tokens": 16_896},
        {"temperature": 0.7, "max_tokens": 16_896},
        {"temperature": 0.5, "max_tokens": 9},
    ]


def test_a_stalled_request_is_retried(chat, monkeypatch):
    monkeypatch.setattr("rexwild_inspect.models.calls.STALL_SECONDS", 2)

    def stalls_once(request):
        time.sleep(20 if len(chat.requests) == 1 else 0)
        return knows_key(request)

    chat.script = stalls_once
    assert figures(run(mcq(table(numbered_rows(1)))))["accuracy"] == 1
    assert len(chat.requests) == 2


@pytest.mark.parametrize("template", [None, "paper", "bare.md"])
def test_no_log_images_leaves_no_photograph_in_the_log(chat, template):
    write("bare.md", "{question} {options} {photo}")
    task = mcq(table([["a.jpg;b.jpg", *numbered_rows(1)[0][1:]]]), template=template)
    for kept in True, False:
        log = read_eval_log(run(task, log_images=kept).location)
        assert ("base64," in log.model_dump_json()) == kept


def test_sampling_and_reasoning_flags_are_not_undone_by_defaults(chat):
    run(mcq(table(numbered_rows(1))), "vllm/local", top_p=0.9, reasoning_effort="high")
    assert settings(chat.requests[0]) == {"top_p": 0.9}
