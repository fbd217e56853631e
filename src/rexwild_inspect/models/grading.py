"""Put a question to a grader: once, however many samples have it."""

import logging
import re
from collections import defaultdict
from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from functools import partial
from textwrap import shorten
from urllib.parse import urlsplit
from weakref import WeakValueDictionary

import anyio
from inspect_ai.model import CachePolicy, ChatMessageSystem, ChatMessageUser, Model, ModelName
from inspect_ai.util import LimitExceededError, warn_once

from rexwild_inspect.cases.concordance import judge_query, plain_relation
from rexwild_inspect.errors import InputError
from rexwild_inspect.models.calls import SHORT_REPLY, cache_read, call, cause_of, settings_given
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.models.images import user_content
from rexwild_inspect.models.ongoing import OngoingRun, ongoing_run
from rexwild_inspect.prompts import Query, phrases, quoted
from rexwild_inspect.reading.thinking import without_thinking
from rexwild_inspect.reading.verdict import read_relation

logger = logging.getLogger(__name__)

ATTEMPTS = 3
_FAILED_QUESTIONS = 3
# Each provider's own host. At any other address, and under any other provider, the user chooses the weights.
_HOSTS = {
    "openai": "openai.com",
    "anthropic": "anthropic.com",
    "google": "googleapis.com",
    "mistral": "mistral.ai",
    "grok": "x.ai",
    "groq": "groq.com",
    "together": "together.xyz",
    "fireworks": "fireworks.ai",
    "openrouter": "openrouter.ai",
    "bedrock": "amazonaws.com",
}


def pins_weights(model: Model) -> bool:
    """Whether the same name will mean the same weights in a later run."""
    provider = ModelName(model).api
    if provider == "hf-vision":
        return bool(re.fullmatch(r"[0-9a-f]{40}", str(model.model_args.get("revision"))))
    # Some clients take their address from the environment by themselves.
    address = model.api.base_url or getattr(getattr(model.api, "client", None), "base_url", None)
    host = urlsplit(str(address)).hostname if address else _HOSTS.get(provider)
    is_hosted = provider in _HOSTS and f".{host}".endswith(f".{_HOSTS[provider]}")
    return is_hosted and not model.name.endswith(("latest", "auto"))


@dataclass(frozen=True)
class _Failure:
    cause: str
    ask_again: Callable[[], Awaitable[object]]


class _Turns:
    """Samples that share a question take turns, so all but the first find the reply in Inspect's cache."""

    def __init__(self) -> None:
        self.lock, self.failed = anyio.Lock(), False


class Grader:
    """A model that answers queries in one run. It tells being down from failing on an odd question."""

    def __init__(self, model: Model, run_id: str) -> None:
        self.model, self._run_id = model, run_id
        self._turns: WeakValueDictionary[object, _Turns] = WeakValueDictionary()
        self._errors: dict[Query, _Failure] = {}
        """Where the provider has failed since it last replied."""
        self._unread: dict[str, dict[Query, _Failure]] = defaultdict(dict)
        """By the kind of query, which its system message tells."""
        self._was_read: set[str] = set()

    @staticmethod
    def of(model: Model, otherwise: OngoingRun | None = None) -> Grader:
        """`otherwise` is a scorer's own memory, for when no task of ours is running."""
        run = ongoing_run() or otherwise or OngoingRun()
        if model not in run.graders:
            # Inspect makes a role's model anew for each command, though a scorer may be used again.
            run.graders[model] = Grader(model, run.id if run is ongoing_run() else OngoingRun().id)
        return run.graders[model]

    async def ask[T](
        self,
        question: Query,
        read: Callable[[str], T | None],
        images: Sequence[str] = (),
        max_tokens: int = SHORT_REPLY,
        needed: bool = True,
    ) -> T | None:
        """What `read` makes of the reply, or None if there is never a readable one.

        Unreadable replies to a query that isn't `needed` for accuracy don't count as an outage.
        """
        turns = self._turns.setdefault((question, *images), _Turns())
        async with turns.lock:
            if turns.failed:
                return None
            found, cause, is_error = await self._attempts(question, read, images, max_tokens)
            turns.failed = found is None
        if found is not None:
            self._was_read.add(question.system)
            return found
        failure = _Failure(cause, partial(self.ask, question, read, images, max_tokens))
        if is_error or needed:
            (self._errors if is_error else self._unread[question.system])[question] = failure
        warn_once(logger, f"{self.model} failed ({cause}). What needed it is counted, and left out.")
        return None

    async def relation(self, reference: str, candidate: str) -> str | None:
        return plain_relation(reference, candidate) or await self.ask(
            judge_query(reference, candidate), lambda reply: read_relation(reply, candidate)
        )

    def refuse_if_down(self) -> None:
        """An identical name needs no judge, so a run that went on would score only its right answers."""
        if failure := self._outage():
            raise InputError(
                f"The grader {self.model} keeps failing ({failure.cause}). "
                "Mend that and run `inspect eval-retry LOG`, or name another grader."
            )

    async def require_working(self) -> None:
        """A grader that was down gets another chance, on a question that is needed."""
        if failure := self._outage():
            await failure.ask_again()
            self.refuse_if_down()

    def _outage(self) -> _Failure | None:
        never_read = (failures for kind, failures in self._unread.items() if kind not in self._was_read)
        down = (each for each in (self._errors, *never_read) if len(each) >= _FAILED_QUESTIONS)
        return next((next(reversed(failures.values())) for failures in down), None)

    async def _attempts[T](
        self, question: Query, read: Callable[[str], T | None], images: Sequence[str], max_tokens: int
    ) -> tuple[T | None, str, bool]:
        """What was read, else why nothing was, and whether that was the provider's error."""
        attempt = paid = 0
        while paid < ATTEMPTS:
            text = f"{question.user}\n\n{phrases('stage')['remind_grader']}" if attempt else question.user
            asked = ChatMessageUser(content=user_content(images, text) if images else text)
            messages = ChatMessageSystem(content=question.system), asked
            try:
                output = await call(self.model, messages, max_tokens, self._cache(attempt))
            except LimitExceededError:
                raise
            except Exception as error:
                # The evaluated model's own errors end its run as an error, as in any task.
                if self.model.role is None:
                    raise
                paid, cause, is_error = paid + 1, cause_of(error), True
                continue
            if self.model.role is None or not cache_read(output):
                self._errors.clear()
                paid += 1
            if (found := read(reply_in(output).text)) is not None:
                return found, "", False
            said = quoted(shorten(without_thinking(reply_in(output).text), 80, placeholder="…"))
            attempt, cause, is_error = attempt + 1, f"its reply {said} isn't in the format asked for", False
        return None, cause, is_error

    def _cache(self, attempt: int) -> CachePolicy | None:
        """Each attempt has its own place, so that a cached failure doesn't fail later runs too."""
        scopes = {"attempt": str(attempt)}
        if self.model.role is None:
            # The replies of the model under test outlive its command only when the user asks.
            own = CachePolicy(scopes={**scopes, "run": self._run_id})
            return None if settings_given(self.model).cache else own
        if pins_weights(self.model):
            return CachePolicy(expiry=None, per_epoch=False, scopes=scopes)
        return CachePolicy(per_epoch=False, scopes={**scopes, "run": self._run_id})
