from pathlib import Path

import inspect_ai
import pytest
from inspect_ai import Task
from inspect_ai.dataset import Sample
from inspect_ai.model import ChatMessageAssistant, ChatMessageUser, ContentImage, ContentText
from inspect_ai.scorer import choice
from inspect_ai.solver import multiple_choice, prompt_template, system_message

from making import encoded, jpeg, numbered_rows, picture, table, write
from rexwild import ask, chosen_option, mcq, perspective, perturb, shuffle_options
from running import MODEL, command, figures, knows_key, newest_log, run


def their_samples():
    image = Path(write("theirs.jpg", encoded(picture(), comment="secret"))).absolute()
    content = [ContentText(text="Which?"), ContentImage(image=str(image))]
    return [
        Sample([ChatMessageUser(content=content)], choices=[f"foil {n}", "lure", f"key {n}"], target="C")
        for n in range(6)
    ]


@pytest.mark.parametrize("scorer", [chosen_option, choice])
def test_our_solvers_on_their_samples(chat, scorer):
    chat.script = knows_key
    solver = [
        system_message("Theirs."),
        prompt_template("Look. {prompt}"),
        shuffle_options(),
        perspective(),
        ask(),
    ]
    assert figures(run(Task(their_samples(), solver=solver, scorer=scorer())))["accuracy"] == 1
    request = chat.requests[0]
    assert (request.messages[0]["content"], len(request.messages), request.stem) == (
        "Theirs.",
        2,
        "Look. Which?",
    )
    assert request.images == [jpeg()]


def test_their_solver_on_our_task_gets_the_photograph_and_rescoring_agrees(chat):
    chat.script = lambda request: "ANSWER: " + request.last.partition(") key")[0][-1]
    log = run(mcq(table(numbered_rows(6))), solver=[shuffle_options(), multiple_choice()])
    assert figures(log)["accuracy"] == 1
    assert figures(inspect_ai.score(log, chosen_option(), action="overwrite"))["accuracy"] == 1
    assert all(len(request.images) == 1 for request in chat.requests)


def test_an_image_in_an_earlier_message_is_cleaned_and_never_passes_for_dropped(chat):
    sample = their_samples()[0]
    sample.input = [*sample.input, ChatMessageAssistant(content="I see."), ChatMessageUser(content="Which?")]
    run(Task([sample], solver=ask(), scorer=chosen_option()))
    assert run(Task([sample], solver=[perturb("no_image"), ask()], scorer=chosen_option())).status == "error"
    assert [request.images for request in chat.requests] == [[jpeg()]]


def test_the_solver_flag(chat):
    chat.script = knows_key
    arguments = [
        "-T",
        f"dataset={table(numbered_rows(2))}",
        "--solver",
        "rexwild/ask",
        "-S",
        "reasoning=true",
    ]
    command("inspect", "eval", "rexwild/mcq", "--model", MODEL, *arguments)
    assert figures(newest_log())["accuracy"] == 1
    assert "step by step" in chat.requests[0].last
