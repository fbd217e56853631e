"""ReXInTheWild, or any other multiple-choice questions on photographs."""

from inspect_ai import Task, task

from rexwild_inspect import arguments
from rexwild_inspect.dialogue.samples import question_sample
from rexwild_inspect.naming import public
from rexwild_inspect.photos.photo import MAX_EDGE
from rexwild_inspect.scorers.chosen_option import chosen_option
from rexwild_inspect.solvers.ask import ask
from rexwild_inspect.solvers.perspective import perspective as declare_perspective
from rexwild_inspect.solvers.photographs import attach_photographs
from rexwild_inspect.solvers.shuffle import shuffle_options
from rexwild_inspect.tasks.assembly import assemble
from rexwild_inspect.tasks.question_choice import choose


@task
@public
def mcq(
    dataset: str = "rexinthewild",
    images: str | None = None,
    topics: arguments.Names = None,
    shuffle: bool = True,
    seed: int = 0,
    perspective: str = "patient",
    template: str | None = None,
    reasoning: bool = False,
    max_edge: int = MAX_EDGE,
) -> Task:
    """Multiple-choice questions on medical photographs.

    Args:
        dataset: `rexinthewild`, `demo`, a hub id, a URL, a folder or a table.
        images: The folder of photographs, when they aren't beside the table.
        topics: Only questions on these topics.
        shuffle: Shuffle each question's options.
        seed: The seed for shuffling.
        perspective: Whose left and right are meant: `patient`, `viewer` or `none`.
        template: A file that replaces the prompt's wording and the photograph's position.
        reasoning: Ask for reasoning before the answer.
        max_edge: Longer photographs are reduced to this many pixels.
    """
    solver = [shuffle_options(seed)] if arguments.flag("shuffle", shuffle) else []
    solver += [declare_perspective(perspective), ask(arguments.place(template), reasoning)]
    chosen = choose(dataset, images, topics, template, max_edge)
    return assemble(
        chosen.data,
        [question_sample(question, settings=chosen.settings) for question in chosen.questions],
        version=1,
        notes=chosen.notes,
        setup=attach_photographs(),
        solver=solver,
        scorer=chosen_option(),
    )
