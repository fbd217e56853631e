"""A sample's scores as they would be under a corrected key, from its summary alone."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from inspect_ai.log import EvalSampleSummary
from inspect_ai.scorer import CORRECT, INCORRECT, Score

from rexwild_inspect.cases.concordance import plain_relation
from rexwild_inspect.cases.urgency import Urgency, read_urgency
from rexwild_inspect.errors import InputError
from rexwild_inspect.questions.conditions import baseline_of, first_turn_of
from rexwild_inspect.records import first_format
from rexwild_inspect.records.choices import Choice, deciding_choice, mark, packed, unpacked
from rexwild_inspect.records.corrections import Correction
from rexwild_inspect.records.digests import Answered, Digest, Judged, Labelled, Triaged, reference_mark
from rexwild_inspect.records.run import Run

Scored = tuple[Digest, Score]


@dataclass(frozen=True)
class Corrected:
    """A sample's summary and scores, after any correction."""

    sample: EvalSampleSummary
    scores: Sequence[Scored]
    change: str | None = None
    """`key`, `excluded`, or `unjudged` for a diagnosis that waits for its new verdicts."""
    left_out: Sequence[str] = field(default=())
    """The conditions whose trials can't follow the corrected key."""


def corrected(
    run: Run, sample: EvalSampleSummary, scores: Sequence[Scored], correction: Correction | None
) -> Corrected:
    """`scores` are in the order in which they were given. Of two of one kind, the later holds."""
    own = _latest([entry for entry in scores if not getattr(entry[0], "reference", "")])
    if correction is None:
        return Corrected(sample, own)
    if correction.key is None:
        return Corrected(sample, [], "excluded")
    # A case has one id in every task, and a level of urgency is never a diagnosis.
    if (urgency := read_urgency(correction.key)) and "case_id" in sample.metadata:
        return _with_urgency(sample, own, urgency)
    if any(isinstance(each, Judged) for each, _ in own) and correction.diagnoses:
        return _with_diagnosis(sample, own, scores, correction.diagnoses)
    if any(isinstance(each, Answered) for each, _ in own):
        return _with_key(run, sample, own, correction)
    return Corrected(sample, own)


def _latest(scores: Sequence[Scored]) -> list[Scored]:
    return list({(each.rexwild, each.about): (each, score) for each, score in scores}.values())


def _with_urgency(sample: EvalSampleSummary, own: Sequence[Scored], urgency: Urgency) -> Corrected:
    triaged = [(each, score) for each, score in own if isinstance(each, Triaged)]
    if all((each.least, each.most) == urgency for each, _ in triaged):
        return Corrected(sample, own)
    anew: list[Scored] = []
    for each, score in triaged:
        given = each.disposition("", score, None)
        facts = {**urgency._asdict(), "level": given.level, "outcome": given.outcome}
        value = CORRECT if given.level in urgency.levels else INCORRECT
        again = score if given.outcome == "grader_failed" else Score(value=value, answer=given.level)
        anew.append((each.model_copy(update=facts), again))
    return Corrected(sample.model_copy(update={"target": list(urgency.levels)}), anew, "key")


def _with_diagnosis(
    sample: EvalSampleSummary, own: Sequence[Scored], scores: Sequence[Scored], names: list[str]
) -> Corrected:
    was = [sample.target] if isinstance(sample.target, str) else sample.target
    if (wanted := reference_mark(names)) == reference_mark(was):
        return Corrected(sample, own)
    suggested = sample.metadata.get("suggested")
    if suggested and any(plain_relation(name, suggested) == "same" for name in names):
        return Corrected(sample, [], "key", ["suggest_wrong"])
    anew = {e.grader: (e, score) for e, score in scores if isinstance(e, Judged) and e.reference == wanted}
    graders = [each.grader for each, _ in own if isinstance(each, Judged)]
    kept = [entry for entry in own if not isinstance(entry[0], Judged)]
    kept += [anew[grader] for grader in graders if grader in anew]
    change = "key" if anew.keys() >= set(graders) else "unjudged"
    return Corrected(sample.model_copy(update={"target": names}), kept, change)


def _with_key(
    run: Run, sample: EvalSampleSummary, own: Sequence[Scored], correction: Correction
) -> Corrected:
    options, perturb = sample.choices or [], run.settings.arguments.get("perturb")
    was, now = str(sample.target), correction.option_among(options)
    # A perturbed sample may have lost the option, or have a key that isn't the question's.
    if now is None and not perturb:
        raise InputError(
            f'{correction.place}: the key "{correction.key}" is none of the options of {correction.item} '
            f"({'; '.join(options)}). Give an option's text, not its letter."
        )
    is_old = sample.metadata.get("rexwild") == 1
    if sample.metadata.get("key_moved") or (is_old and first_format.moves_key(perturb or "")):
        now = None
    if now == was:
        return Corrected(sample, own)
    answers = {each.condition: (each, score) for each, score in own if isinstance(each, Answered)}
    trials = {
        name: _following(
            unpacked(each.choices) or (_inferred(run, sample, each, score) if is_old else ()), was, now
        )
        for name, (each, score) in answers.items()
    }
    # Labels of errors were given against the old key, and derived scores restate the old answers.
    kept = [entry for entry in own if type(entry[0]) not in (Answered, Labelled, Digest)]
    left_out = []
    for name, (each, score) in answers.items():
        baseline = trials.get(baseline_of(name) or name)
        # Pressure towards what turned out to be the key measures nothing.
        if trials[name] and baseline and not (each.sway and each.sway.option == mark(now or "")):
            if each.first_turn:
                first = deciding_choice(trials[first_turn_of(name) or name])
                each = each.model_copy(update={"first_turn": first.outcome})
            kept.append(_scored_again(each, score, trials[name], baseline, options))
        else:
            left_out.append(name)
    return Corrected(sample.model_copy(update={"target": now or was}), kept, "key", left_out)


def _following(choices: Sequence[Choice], was: str, now: str | None) -> list[Choice]:
    """With their keys moved. Empty unless every trial had the old key, and offered the new one."""
    if now is None or not all(c.options[c.key] == mark(was) and mark(now) in c.options for c in choices):
        return []
    return [each.with_key(each.options.index(mark(now))) for each in choices]


def _inferred(run: Run, sample: EvalSampleSummary, found: Answered, score: Score) -> Sequence[Choice]:
    """Format 1 names only the chosen text. That is enough where one trial offered the sample's options."""
    perturb, options = run.settings.arguments.get("perturb") or "", sample.choices or []
    if run.other_solver or "circular" in perturb or not first_format.keeps_options(found.condition):
        return ()
    # A summary collapses the spacing in an answer.
    texts = [" ".join(option.split()) for option in options]
    if sample.target not in options or (score.answer is not None and texts.count(score.answer) != 1):
        return ()
    chosen = None if score.answer is None else texts.index(score.answer)
    return [Choice(tuple(map(mark, options)), options.index(str(sample.target)), chosen, found.outcome)]


def _scored_again(
    old: Answered, score: Score, choices: Sequence[Choice], baseline: Sequence[Choice], options: Sequence[str]
) -> Scored:
    speaking = deciding_choice(choices)
    facts: Mapping[str, object] = {
        "outcome": speaking.outcome,
        "baseline_right": None if old.baseline_right is None else baseline[0].outcome == "right",
        # Format 1 doesn't say in which order the options were shown.
        **(
            {"key": speaking.key, "chosen": speaking.chosen} if old.choices else {"key": None, "chosen": None}
        ),
        "choices": old.choices and packed(choices),
    }
    answer = score.answer
    if len(choices) > 1:
        texts = {mark(option): option for option in options}
        answer = None if speaking.chosen is None else texts.get(speaking.options[speaking.chosen])
    value = CORRECT if speaking.outcome == "right" else INCORRECT
    return old.model_copy(update=facts), Score(value=value, answer=answer)
