"""When a sample's requests go, so that caches still hold a photograph when it is sent again."""

from collections import Counter
from collections.abc import AsyncIterator, Iterable
from contextlib import AbstractAsyncContextManager, asynccontextmanager, nullcontext

import anyio
from inspect_ai.model import get_model
from inspect_ai.util import concurrency

from rexwild_inspect.models.calls import batch_settings, bills_for_writes
from rexwild_inspect.models.ongoing import ongoing_run
from rexwild_inspect.photos.photo import Photo
from rexwild_inspect.questions.question import Trial

# Twice the most connections that Inspect opens. More waiting calls would only push photographs out.
_CALLS_IN_HAND = 200


class Pacing:
    """For the requests of one question."""

    def __init__(self, question_id: str, requests: Iterable[Trial]) -> None:
        self._run, self._uses = ongoing_run(), Counter(trial.photos for trial in requests)
        self._calls, self._is_batched = self._uses.total(), bool(batch_settings(get_model()))
        self._through: dict[tuple[Photo, ...], anyio.Event] = {}
        # Where each write is billed, it is worth waiting for another question's request too.
        if self._run and self._run.neighbours and bills_for_writes(get_model()):
            self._through = self._run.photographs_sent
            self._uses |= self._run.neighbours.uses(question_id)

    def is_shared(self, trial: Trial) -> bool:
        return bool(trial.photos) and self._uses[trial.photos] > 1

    def in_hand(self) -> AbstractAsyncContextManager[object]:
        """Holds back a question of many requests while enough others are under way."""
        if self._is_batched or self._calls <= 2 or not self._run:
            return nullcontext()
        most, key = max(8, _CALLS_IN_HAND // self._calls), f"rexwild {self._run.id} {id(self._run)}"
        return concurrency("questions", most, key, visible=False)

    @asynccontextmanager
    async def turn(self, trial: Trial) -> AsyncIterator[None]:
        """A server has a photograph in its cache only once a first request has been through."""
        if self._is_batched or not self.is_shared(trial):
            yield
            return
        if trial.photos in self._through:
            await self._through[trial.photos].wait()
        through = self._through.setdefault(trial.photos, anyio.Event())
        try:
            yield
        finally:
            through.set()
