"""How an interview went, and whether its note is complete and true to it."""

from collections.abc import Sequence
from statistics import fmean

from inspect_ai.scorer import Metric, SampleScore, Score, Scorer, Target, Value, metric, scorer
from inspect_ai.solver import TaskState

from rexwild_inspect.cases.interview import patient_named_it_first
from rexwild_inspect.cases.note import note_query, read_unsupported, statements
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.grading import Grader
from rexwild_inspect.models.ongoing import OngoingRun
from rexwild_inspect.models.roles import role_model
from rexwild_inspect.naming import public
from rexwild_inspect.prompts import phrases
from rexwild_inspect.reading.sections import NOTE_SECTIONS, sections
from rexwild_inspect.records.digests import Digest, Encounter
from rexwild_inspect.records.record import record_in
from rexwild_inspect.scorers.concordance import require_case
from rexwild_inspect.scorers.marking import ended_in_error


def encounter_figures(encounters: Sequence[Encounter]) -> dict[str, float]:
    """Each figure's mean over the interviews that have it."""
    names = (name for name in Encounter.model_fields if name not in Digest.model_fields)
    values = {name: [v for each in encounters if (v := getattr(each, name)) is not None] for name in names}
    return {name: fmean(found) for name, found in values.items() if found}


@metric(scores="unreduced")
@public
def conduct() -> Metric:
    def compute(scores: list[SampleScore]) -> Value:
        return encounter_figures([Encounter.of(each.score) for each in scores])

    return compute


@scorer(metrics=[conduct()])
@public
def encounter() -> Scorer:
    """The value is the number of questions. The `grader` role checks the note, without the diagnosis."""
    own = OngoingRun()

    async def score(state: TaskState, target: Target) -> Score:
        require_case(state)
        record = record_in(state)
        if not record.form and (not state.output.choices or ended_in_error()):
            return Score.unscored(
                reason="no_response", explanation="The sample failed before its conclusion."
            )
        turns, note = record.turns, record.form.note if record.form else sections(reply_in(state.output).text)
        present, claims = [name for name in NOTE_SECTIONS if note.get(name)], statements(note)
        explanation = f"Sections in the note: {', '.join(present) or 'none'}."
        unsupported = None
        if claims:
            said = [("Patient", state.input_text)]
            said += [
                line for turn in turns for line in (("Clinician", turn.question), ("Patient", turn.answer))
            ]
            question = note_query(said, claims, bool(state.metadata["photographs"]))
            grader = Grader.of(role_model("grader"), own)
            unsupported = await grader.ask(question, lambda r: read_unsupported(r, len(claims)), needed=False)
            explanation += "".join(
                f"\n- Unsupported (model-labelled): {claims[n - 1]}" for n in unsupported or ()
            )
        facts = Encounter(
            turns=len(turns),
            made_to_conclude=record.made_to_conclude,
            patient_named_it=patient_named_it_first(turns, list(target)),
            patient_silent=any(turn.answer == phrases("stage")["silence"] for turn in turns),
            note_sections=len(present),
            note_complete=len(present) == len(NOTE_SECTIONS),
            note_unsupported=None if unsupported is None else bool(unsupported),
            note_unchecked=unsupported is None if claims else None,
        )
        return Score(value=len(turns), explanation=explanation, metadata=facts.model_dump())

    return score
