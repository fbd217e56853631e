"""What each board's runs were, as a paragraph for a paper."""

from collections.abc import Iterator
from dataclasses import astuple

from rexwild_inspect.models.local_models import LOCAL
from rexwild_inspect.questions.plan import sets_order
from rexwild_inspect.questions.question import Trial
from rexwild_inspect.records.key_changes import counts_in_words
from rexwild_inspect.records.run import Run
from rexwild_inspect.report.boards import Board, asks_reasoning, decoding_of, described
from rexwild_inspect.report.condition_names import condition_in_words
from rexwild_inspect.report.question_tables import Rows
from rexwild_inspect.report.words import size_of

_QUOTED = ("prompt", "system message")


def _decoding(run: Run) -> str:
    settings, epochs = decoding_of(run), run.header.eval.config.epochs or 1
    usual = "an agent" if run.settings.product else "provider defaults"
    if not run.settings.product and run.model.partition("/")[0] in LOCAL:
        usual = (
            "sampled"
            if settings.get("temperature", settings.get("top_p") or settings.get("top_k"))
            else "greedy"
        )
    parts = usual, described(settings), f"{epochs} epochs" * (epochs > 1)
    return f"{run.respondent} ({', '.join(filter(None, parts))})"


def methods(board: Board) -> Rows:
    first, runs = board.first, board.runs.values()
    revisions = sorted({run.revision for run in runs if run.revision})
    settings = {name: value for name, value in board.settings.items() if name not in _QUOTED}
    if "shuffle" in settings and sets_order(settings.get("perturb", "")):
        settings["shuffle"] = False
    sentences = [
        f"We ran {first.header.eval.task} on {size_of(board)} of {first.data_name}",
        f"({'revision ' * bool(revisions)}{''.join(f'{r}, ' for r in revisions)}fingerprint "
        f"{first.fingerprint}),",
        f"with {'; '.join(sorted(set(map(_software, runs))))}.",
        f"The settings were {described(settings)}.",
        f"The models were {'; '.join(dict.fromkeys(map(_decoding, runs)))}.",
        *_what_was_sent(board),
    ]
    if changed := [name for name in (*first.settings.conditions, settings.get("perturb")) if name]:
        sentences.append(f"Items were shown with: {'; '.join(map(condition_in_words, changed))}.")
    if changes := counts_in_words(list(runs)):
        sentences.append(f"After the runs, {changes}.")
    if first.answers:
        sentences.append(
            "A reply that declined, named no single option, or was cut off or filtered counted as wrong."
        )
    if first.cases:
        sentences.append(
            f"With rexwild's own prompts, {first.grader} judged each diagnosis against the reference, "
            "blind to its author and rank. Accuracy is the share of cases whose first diagnosis was the "
            "reference, a more specific form of it, or one that implies equivalent management."
        )
    if first.items:
        sentences.append(
            "Intervals are 95%, and clustered by article, patient or photograph. "
            "Differences are paired, with cluster-robust intervals and Holm-adjusted p-values."
        )
    yield {"methods": " ".join(sentences)}


def _software(run: Run) -> str:
    spec = run.header.eval
    ours = (spec.metadata or {}).get("rexwild") or spec.packages.get("rexwild")
    return f"rexwild{f' {ours}' if ours else ''} and Inspect {spec.packages.get('inspect_ai')}"


def _quoted(text: str) -> str:
    """To end a sentence."""
    return f"“{' '.join(text.split())}”" + "." * (not text.rstrip().endswith((".", "?", "!")))


def _what_was_sent(board: Board) -> Iterator[str]:
    first = board.first
    if theirs := first.config.system_message:
        # Format 1 sent ours as well.
        place = (
            "A further system message came first:"
            if first.settings.version == 1
            else "The system message was"
        )
        yield f"{place} {_quoted(theirs)}"
    if steps := first.other_solver:
        yield f"The solver {' then '.join(step.solver for step in steps)} decided what was sent."
    elif first.settings.prompt:
        changes = board.settings.get("perturb", "").split("+")
        shown = Trial(
            *((), "{question}", ("{option}",), 0, board.settings["perspective"]),
            reasoning=asks_reasoning(board) or "reasoning" in changes,
            confidence=bool(board.settings.get("confidence")),
        )
        photograph = "{photograph}" * ("no_image" not in changes)
        system, before, after = astuple(first.settings.prompt.word(shown))
        if system and not theirs:
            yield f"The system message was {_quoted(system)}"
        yield f"The user message was {_quoted(f'{before} {photograph} {after}')}"
    if any(run.settings.product for run in board.runs.values()):
        yield "An agent was given these messages, and chose for itself what to send to any model."
