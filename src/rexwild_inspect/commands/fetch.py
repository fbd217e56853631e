"""`rexwild fetch`."""

import click


@click.command()
@click.argument("dataset", default="rexinthewild")
@click.option("--images", metavar="DIR", help="A folder that already holds some of the photographs.")
def fetch(dataset: str, images: str | None) -> None:
    """Download a dataset and its photographs, so that later runs work offline."""
    from concurrent.futures import ThreadPoolExecutor, as_completed

    from rexwild_inspect.errors import raise_all
    from rexwild_inspect.sources import photo_files
    from rexwild_inspect.sources.download import CONNECTIONS
    from rexwild_inspect.sources.question_sets import load_questions

    data = load_questions(dataset, images)
    photos = {photo.source: photo for question in data.questions for photo in question.photos}
    pool = ThreadPoolExecutor(CONNECTIONS)
    try:
        jobs = [pool.submit(photo_files.fetch, photo) for photo in photos.values()]
        with click.progressbar(as_completed(jobs), len(jobs), "Photographs", show_pos=True) as finished:
            problems = sorted(str(job.exception()) for job in finished if job.exception())
    finally:
        pool.shutdown(cancel_futures=True)
    raise_all("Some photographs are missing; the others are kept", problems)
    click.echo(f"{data.name}: {len(data.questions)} questions and {len(photos)} photographs are ready.")
