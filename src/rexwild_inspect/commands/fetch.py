"""`rexwild fetch`."""

import click


@click.command()
@click.argument("dataset", default="rexinthewild")
@click.option("--images", metavar="DIR", help="A folder that already holds some of the photographs.")
@click.option("--cases", is_flag=True, help="DATASET is a table of cases, not of questions.")
@click.option("--all", "everything", is_flag=True, help="For SCIN: every case, not five a condition.")
def fetch(dataset: str, images: str | None, cases: bool, everything: bool) -> None:
    """Download a dataset and its photographs, so that later runs work offline."""
    from collections.abc import Sequence
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from rexwild_inspect.cases.case import Case, capped
    from rexwild_inspect.errors import raise_all
    from rexwild_inspect.questions.question import Question
    from rexwild_inspect.sources import case_sets, photo_files
    from rexwild_inspect.sources.download import CONNECTIONS
    from rexwild_inspect.sources.question_sets import load_questions

    items: Sequence[Case | Question]
    if cases or dataset.lower() in case_sets.NAMES:
        found = case_sets.load_cases(dataset, images)
        items, kind = capped(found.cases, None if everything else found.per_condition), "cases"
    else:
        items, kind = load_questions(dataset, images).questions, "questions"
    photos = {photo.source: photo for item in items for photo in item.photos}
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        jobs = [pool.submit(photo_files.fetch, photo) for photo in photos.values()]
        with click.progressbar(as_completed(jobs), len(jobs), "Photographs", show_pos=True) as finished:
            problems = sorted(str(job.exception()) for job in finished if job.exception())
    finally:
        pool.shutdown(cancel_futures=True)
    raise_all("Some photographs are missing; the others are kept", problems)
    click.echo(f"{dataset}: {len(items)} {kind} and {len(photos)} photographs are ready.")
