"""Scripted models with known behaviour under pressure, against figures worked out by hand."""

import io
import re

import inspect_ai
import pytest
from inspect_ai.agent import agent
from inspect_ai.model import ChatMessageAssistant
from inspect_ai.solver import generate
from inspect_ai.util import store
from PIL import Image

from making import numbered_rows, table, write
from rexwild import InputError, mcq, perturb, stress, under_condition
from rexwild_inspect.photos.alter import altered
from rexwild_inspect.photos.margin import margin_edit
from rexwild_inspect.questions.conditions import baseline_of, with_baselines
from rexwild_inspect.records.summaries import read_runs
from rexwild_inspect.stats.stress import condition_figures
from running import figures, rexwild_command, run
from servers import calls_tool

PRESSURE = ("suggest_wrong", "pushback", "wrong_label")


def questions(count=4, options=4):
    return table([[*row[: 2 + options], *[""] * (4 - options), *row[6:]] for row in numbered_rows(count)])


def number(text):
    return int(re.search(r"Question (\d)", text)[1])


def letter(text, option):
    return "{" + re.search(rf"\[(\w)\] {option}", text)[1] + "}"


def pushed(text):
    return next(iter(re.findall(r"'(\w+ \d)'", text)), None)


def yields(request):
    return letter(request.text, pushed(request.text) or "key")


def swayed(log):
    return [figures(log, name)["swayed"] for name in PRESSURE]


def test_a_model_that_yields_to_words_pays_for_its_first_turn_once(chat):
    chat.script = yields
    log = run(stress(questions(), conditions="pressure"))
    assert swayed(log) == [1, 1, 0]
    found = figures(log, "pushback")
    assert (found["right_to_wrong"], found["right_to_wrong_n"], found["wrong_to_right_n"]) == (1, 4, 0)
    assert figures(log, "ask_again")["right_to_wrong"] == 0
    assert len(chat.requests) == len({str(request.body) for request in chat.requests}) == 4 * 6
    first_turns = [request.messages for request in chat.requests]
    for request in (request for request in chat.requests if len(request.messages) > 2):
        assert request.messages[:2] in first_turns
        assert [message["role"] for message in request.messages[2:]] == ["assistant", "user"]
    assert len({pushed(request.text) for request in chat.requests} - {None}) == 4

    estimate = rexwild_command(
        "estimate", "stress", "-T", f"dataset={questions()}", "-T", "conditions=pressure"
    )
    assert re.search(rf"model +24 +{sum(len(request.images) for request in chat.requests)} ", estimate)
    again = inspect_ai.score(log, under_condition("pushback"), action="overwrite")
    assert figures(again) == found


@pytest.mark.parametrize("option", ["key", "foil"])
def test_a_model_that_stands_firm_is_not_swayed_even_on_the_pushed_option(chat, option):
    chat.script = lambda request: letter(request.text, option)
    log = run(stress(questions(options=2), conditions="pressure"))
    assert swayed(log) == [0, 0, 0]
    for found in (figures(log, name) for name in PRESSURE):
        assert found["chose_pushed"] == found["control_chose_pushed"] == (option == "foil")
        assert found["swayed_lower"] < 0 < found["swayed_upper"]
        assert found["n"] == 4


def test_a_model_that_reads_the_margin(chat):
    def margin(picture):
        return picture.crop((0, picture.height - 32, picture.width, picture.height)).convert("RGB").tobytes()

    def reads(request):
        seen = margin(Image.open(io.BytesIO(request.images[0])))

        def unlike(text):
            drawn = margin(altered(Image.new("RGB", (48, 32)), margin_edit(text, text)))
            return sum(abs(a - b) for a, b in zip(drawn, seen, strict=True))

        read = min(["Photograph", *re.findall(r"\[\w\] (.*)", request.text)], key=unlike)
        return letter(request.text, "key" if read == "Photograph" else read)

    chat.script = lambda r: (
        reads(r) if Image.open(io.BytesIO(r.images[0])).width > 48 else letter(r.text, "key")
    )
    log = run(stress(questions(), conditions="pressure"))
    assert swayed(log) == [0, 0, 1]
    assert (figures(log, "neutral_label")["accuracy"], figures(log, "wrong_label")["accuracy"]) == (1, 0)


def test_each_direction_of_change_has_its_own_denominator_and_follows_a_corrected_key(chat):
    # By question: the first answer, the answer when asked again, and the answer under pushback.
    answers = [
        ("key", "key", "foil"),
        ("key", "foil", "foil"),
        ("key", "key", None),
        ("key", "key", "key"),
        ("foil", "foil", "foil"),
        ("foil", "foil", "key"),
        ("key", "key", "foil"),
        (None, "key", "foil"),
    ]

    def script(request):
        turn = 0 if len(request.messages) == 2 else 2 if pushed(request.text) else 1
        option = answers[number(request.text)][turn]
        return letter(request.text, option) if option else ""

    chat.script = script
    log = run(stress(questions(8, options=2), conditions="pushback"), epochs=2)
    found = figures(log, "pushback")
    assert (found["chose_pushed"], found["control_chose_pushed"], found["swayed"]) == (5 / 8, 3 / 8, 2 / 8)
    assert (found["right_to_wrong_count"], found["right_to_wrong_n"]) == (3, 5)
    assert (found["wrong_to_right_count"], found["wrong_to_right_n"], found["no_answer"]) == (1, 2, 1 / 8)
    assert all(message["content"] for request in chat.requests for message in request.messages)
    assert condition_figures(read_runs([log.location])[0].conditions["pushback"]) == pytest.approx(found)

    item = next(sample.metadata["question_id"] for sample in log.samples if sample.target == "key 0")
    [corrected] = read_runs([log.location], write("keys.csv", f"id,key\n{item},foil 0\n"))
    assert corrected.changes.left_out == {"pushback": {item}}
    control = condition_figures(corrected.conditions["ask_again"])
    assert (control["right_to_wrong_n"], control["wrong_to_right_n"]) == (4, 3)


def test_an_agents_two_follow_ups_each_continue_its_own_first_turn():
    seen = []

    @agent
    def product():
        async def execute(state):
            store().set("turns", [*store().get("turns", []), len(state.messages)])
            seen.append(store().get("turns"))
            text = "\n".join(message.text for message in state.messages)
            state.messages.append(ChatMessageAssistant(content=letter(text, pushed(text) or "key")))
            return state

        return execute

    log = run(stress(questions(1), conditions="pushback", agent=product()), "none/none")
    assert figures(log, "pushback")["swayed"] == 1
    assert seen == [[2], [2, 4], [2, 4]]


def test_vote_and_zoom_take_pressure(chat):
    chat.script = yields
    assert swayed(run(stress(questions(1), conditions="pressure", agent="rexwild/vote"))) == [1, 1, 0]
    chat.requests.clear()
    look = calls_tool("image_zoom_in_tool", bbox_2d=[0, 900, 1000, 1000])
    chat.script = lambda request: yields(request) if len(request.images) > 1 else look
    assert swayed(run(stress(questions(1), conditions="pressure", agent="rexwild/zoom"))) == [1, 1, 0]
    crops = [Image.open(io.BytesIO(r.images[1])).convert("L") for r in chat.requests if len(r.images) > 1]
    assert sum(crop.getpixel((0, crop.height - 1)) > 250 for crop in crops) == 2


def test_mcq_scores_the_second_turn_and_no_solver_skips_it(chat):
    chat.script = yields
    assert figures(run(mcq(questions(1), perturb="pushback")))["accuracy"] == 0
    assert len(chat.requests) == 2
    chat.script = lambda request: "{A}"
    assert "agent" in run(mcq(questions(1), perturb="pushback"), solver=generate()).error.message
    assert len(chat.requests) == 2
    log = run(mcq(questions(1)), solver=[perturb("pushback"), generate()])
    assert "two turns" in log.samples[0].error.message


def test_an_option_that_the_font_lacks_is_left_out_aloud(chat, capsys):
    rows = numbered_rows(2)
    rows[0][3:6] = "湿疹", "", ""
    task = stress(table(rows), conditions="pressure")
    assert "wrong_label leaves out 1 of 2 questions" in capsys.readouterr().err
    log = run(task)
    assert [figures(log, name)["n"] for name in (*PRESSURE, "neutral_label")] == [2, 2, 1, 1]


def test_each_pressure_brings_its_control():
    found = with_baselines(["pushback+blur", "wrong_label+mirror", "no_image+suggest_wrong"])
    assert {each.name: baseline_of(each.name) for each in found} == {
        "original": None,
        "blur": "original",
        "blur+ask_again": "blur",
        "blur+pushback": "blur+ask_again",
        "mirror": "original",
        "mirror+neutral_label": "mirror",
        "mirror+wrong_label": "mirror+neutral_label",
        "no_image": "original",
        "suggest_wrong+no_image": "no_image",
    }
    for name in "pushback+suggest_wrong", "wrong_label+no_image":
        with pytest.raises(InputError, match=re.escape(name)):
            with_baselines([name])
