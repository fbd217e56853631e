"""Check what a condition from another package returns."""

from dataclasses import dataclass

from rexwild_inspect.errors import InputError
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.perturbations.pool import Context
from rexwild_inspect.questions.plan import Perturbation
from rexwild_inspect.questions.question import LETTERS, Trial


@dataclass(frozen=True)
class Checked:
    """Someone else's function, whose trials are refused unless each can be asked and scored."""

    name: str
    function: Perturbation

    def __call__(self, trial: Trial, context: Context) -> tuple[Trial, ...]:
        trials = self.function(trial, context)
        if fault := _fault(trials):
            raise InputError(
                f'The condition "{self.name}" returned {fault}, for question {context.question.id}. '
                "Return a tuple of trials, such as (replace(trial, stem=...),), or () where it doesn't apply."
            )
        return trials


def _fault(trials: object) -> str | None:
    if not _tuple_of(Trial, trials):
        return f"a {type(trials).__name__} that is not a tuple of trials"
    for trial in trials if isinstance(trials, tuple) else ():
        if not _tuple_of(Photo, trial.photos):
            return "a trial whose photos are not a tuple of Photo"
        if not isinstance(trial.stem, str):
            return "a trial whose stem is not text"
        if not (_tuple_of(str, trial.options) and 2 <= len(trial.options) <= len(LETTERS)):
            return f"a trial whose options are not a tuple of 2 to {len(LETTERS)} texts"
        if not (isinstance(trial.key, int) and 0 <= trial.key < len(trial.options)):
            return "a trial whose key is not the position of an option, counted from 0"
        if trial.options.count(trial.answer) > 1:
            return "a trial that lists its right option twice"
        if not isinstance(trial.follow_up, str):
            return "a trial whose follow_up is not text"
        if trial.pushed is not None and (trial.pushed not in trial.options or trial.pushed == trial.answer):
            return "a trial whose pushed is not the text of a wrong option"
    return None


def _tuple_of(kind: type, value: object) -> bool:
    return isinstance(value, tuple) and all(isinstance(each, kind) for each in value)
