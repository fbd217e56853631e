"""Whether a model uses the photograph, and whether it is robust, from two runs of one task."""

import shlex
from pathlib import Path

import pytest

from making import as_csv, jpeg, numbered_rows, table, write
from rexwild import image_only, interview, mcq, report_tables, triage, visual_required
from rexwild_inspect.records.summaries import read_runs
from rexwild_inspect.report.results import Results
from rexwild_inspect.report.scorecard.parts import Finding
from rexwild_inspect.report.scorecard.photograph import photograph
from rexwild_inspect.report.scorecard.robust import robust
from running import in_this_process, knows_key, rexwild_command, run

GRADER = {"grader": "openai-api/fake/grader"}
COLUMNS = {"diagnosis": "Final Dx", "history": ["HPI / PMH"]}


def cases(count=12):
    rows = ([write(f"{n}.jpg", jpeg(n)), "Gout", "urgent", "It hurts."] for n in range(count))
    return write("cases.csv", as_csv([["image", "Final Dx", "urgency", "HPI / PMH"], *rows]))


def looks(request):
    """Right on all but the first three photographs, and wrong without one."""
    if request.body["model"] == "grader":
        return "different"
    sees = request.images and request.images[0] not in map(jpeg, range(3))
    if request.options:
        return "{C}" if sees else "{A}"
    return f"Final differential:\n1. {'Gout' if sees else 'Acne'}"


def findings(question=photograph):
    return [part for part in question(Results.of(read_runs(["logs"]))) if isinstance(part, Finding)]


@pytest.mark.parametrize(
    ("task", "arguments", "roles"),
    [(image_only, {}, GRADER), (interview, {"history": "full"}, GRADER), (triage, {}, None)],
)
def test_the_command_that_is_offered_gives_the_verdict(task, arguments, roles, chat, monkeypatch):
    chat.script = looks
    monkeypatch.setenv("INSPECT_EVAL_NO_LOG_REALTIME", "true")
    run(task(cases(), columns=COLUMNS, **arguments), model_roles=roles)
    [finding] = findings()
    [command] = finding.commands
    assert finding.text == "Not measured. Run:"
    assert not in_this_process(shlex.split(command), monkeypatch)

    [finding] = findings()
    assert finding.text.startswith("model uses the photograph: it loses 75 points without it")
    [row] = report_tables("logs")["paired_image_use"].to_dict("records")
    assert [row[name] for name in ("accuracy", "blind_accuracy", "flipped", "n")] == [0.75, 0, 0.75, 12]


def test_a_model_that_ignores_it_after_a_false_start(chat):
    chat.script = lambda request: "Differential:\n1. Gout"
    forty = cases(40)
    assert run(image_only(forty, columns=COLUMNS)).status == "error"
    run(image_only(forty, columns=COLUMNS, perturb="no_image"), model_roles=GRADER)
    [[command]] = [finding.commands for finding in findings()]
    assert "rexwild/image_only" in command
    assert "perturb" not in command

    run(image_only(forty, columns=COLUMNS), model_roles=GRADER)
    text = " ".join(rexwild_command("report", "logs").split())
    assert "model ignores the photograph: it scores 100% with it and 100% without" in text
    assert "visual_required" not in text
    assert "grader=" not in text.replace("--model-role grader=", "")
    assert "With and without the photograph" in Path("report/report.html").read_text()


def test_only_shared_cases_of_the_same_data_are_paired(chat):
    chat.script = looks
    run(triage(cases()))
    run(triage(cases(11), perturb="no_image"))
    assert "paired_image_use" not in report_tables("logs")
    run(triage(cases(), perturb="no_image"), limit=5)
    [row] = report_tables("logs")["paired_image_use"].to_dict("records")
    assert (row["n"], row["gain"]) == (5, row["accuracy"])


def test_questions_that_were_asked_with_the_photograph_are_not_paid_for_again(chat, monkeypatch):
    chat.script = lambda request: knows_key(request) if request.images else "I can't see a photograph."
    questions = table(numbered_rows(12))
    run(mcq(questions))
    [[command]] = [finding.commands for finding in findings()]
    assert not in_this_process(shlex.split(command), monkeypatch)
    assert [bool(request.images) for request in chat.requests] == [True] * 12 + [False] * 12
    [row] = report_tables("logs")["paired_image_use"].to_dict("records")
    assert [row[name] for name in ("accuracy", "blind_accuracy", "flipped", "n")] == [1, 0, 1, 12]
    [paired] = findings()
    assert paired.text.startswith("model uses the photograph: it loses 100 points without it")

    run(visual_required(questions))
    assert findings() == [paired]
    assert "paired_image_use" not in report_tables("logs")


@pytest.mark.parametrize(("task", "roles"), [(image_only, GRADER), (triage, None)])
def test_cases_are_offered_a_bad_photograph_and_get_a_verdict_from_it(task, roles, chat, monkeypatch):
    sharp = [jpeg(n) for n in range(12)]
    right, wrong = ("{C}", "{A}") if task is triage else ("Differential:\n1. Gout", "Differential:\n1. Acne")
    chat.script = lambda r: "different" if not r.images else right if r.images[0] in sharp else wrong
    run(task(cases(), columns=COLUMNS), model_roles=roles)
    [[command]] = [finding.commands for finding in findings(robust)]
    assert "cases.csv" in command and "perturb=blur" in command
    assert not in_this_process(shlex.split(command), monkeypatch)
    [finding] = findings(robust)
    assert finding.text.startswith("model loses 100 points")
    assert "with a blurred photograph, on 12 cases" in finding.text


def test_runs_of_mcq_under_changes_are_judged_together(chat):
    chat.script = knows_key
    questions = table(numbered_rows(12))
    for perturb in None, "dark", "reorder", "reasoning":
        run(mcq(questions, perturb=perturb))
    [finding] = findings(robust)
    assert finding.text.startswith(
        "model shows no clear fall under 2 changes, but 12 questions can't rule out"
    )
    assert list(report_tables("logs")["paired_conditions"]["change"]) == [0, 0, 0]
