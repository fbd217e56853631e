"""A run that isn't working stops paying, and never ends as a success."""

import time

import pytest
from inspect_ai import eval_retry

from making import numbered_rows, table
from rexwild import mcq
from rexwild_inspect.tasks import supervision
from running import figures, knows_key, run
from servers import as_json

REFUSED = as_json({"error": {"message": "bad key"}}, 400)


@pytest.fixture(autouse=True)
def _little_patience(monkeypatch):
    monkeypatch.setattr(supervision, "PATIENCE", 3)


def number(request):
    return int(request.options[0].split()[1])


@pytest.mark.parametrize(
    ("reply", "options", "message"),
    [
        ("Hello.", {}, "measured nothing in 3 samples"),
        (REFUSED, {}, "its first 3 samples failed"),
        (REFUSED, {"fail_on_error": False}, "its first 3 samples failed"),
    ],
    ids=["unreadable", "refused", "refused, and errors allowed"],
)
def test_it_stops_after_its_first_samples(chat, reply, options, message):
    chat.script = lambda request: reply
    log = run(mcq(table(numbered_rows(12))), max_samples=1, **options)
    assert (log.status, len(chat.requests)) == ("error", 3)
    assert message in log.error.message


def test_one_sample_that_works_keeps_it_going(chat):
    chat.script = lambda request: knows_key(request) if number(request) == 2 else REFUSED
    log = run(mcq(table(numbered_rows(8))), max_samples=1)
    assert (log.status, len(chat.requests)) == ("error", 8)


def test_a_run_that_is_to_be_scored_later_goes_to_its_end(chat):
    log = run(mcq(table(numbered_rows(8))), max_samples=1, score=False)
    assert (log.status, len(chat.requests)) == ("success", 8)


def test_a_late_answer_does_not_make_a_stopped_run_a_success_and_a_retry_asks_only_the_rest(chat):
    def script(request):
        if number(request) != 3:
            return "Hello."
        time.sleep(3)
        return knows_key(request)

    chat.script = script
    stopped = run(mcq(table(numbered_rows(12))), max_samples=4)
    asked = set(map(number, chat.requests))
    assert stopped.status == "error" and "This run stopped" in stopped.error.message
    assert 3 in asked and len(asked) < 12

    chat.script, chat.requests = knows_key, []
    [finished] = eval_retry(stopped.location)
    assert sorted(map(number, chat.requests)) == sorted(set(range(12)) - asked)
    assert figures(finished)["accuracy"] == (12 - len(asked) + 1) / 12
