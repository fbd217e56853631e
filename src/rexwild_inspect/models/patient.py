"""The simulated patient. It is given the history, and never the case."""

from collections.abc import Sequence
from dataclasses import dataclass

from inspect_ai.model import ChatMessage, ChatMessageAssistant, ChatMessageSystem, ChatMessageUser, Model

from rexwild_inspect.cases.interview import Turn, asks_for_photos
from rexwild_inspect.models.calls import call
from rexwild_inspect.models.endings import reply_in
from rexwild_inspect.prompts import fill, phrases, prompt, quoted
from rexwild_inspect.questions.outcome import Reply
from rexwild_inspect.reading.thinking import closes_thinking, without_thinking


@dataclass(frozen=True)
class Patient:
    model: Model
    opening_message: str
    history: Sequence[str]
    has_other_photos: bool
    persona: str

    async def answer(self, turns: Sequence[Turn], question: str) -> Turn:
        """The next turn. The first request for photographs gets all the others."""
        stage = phrases("stage")
        asked = asks_for_photos(question)
        sends = asked and self.has_other_photos and not any(t.sent_photos for t in turns)
        brief = {
            "history": "\n".join(f"- {fact}" for fact in self.history) or stage["nothing_known"],
            "opening": quoted(self.opening_message),
            "persona": phrases("persona")[self.persona],
        }
        messages: list[ChatMessage] = [ChatMessageSystem(content=fill(prompt("patient"), brief))]
        for turn in turns:
            messages += [
                self._heard(turn.question, turn.sent_photos),
                ChatMessageAssistant(content=turn.answer),
            ]
        output = await call(self.model, [*messages, self._heard(question, sends)])
        return Turn(question, _spoken(reply_in(output)) or stage["silence"], sends)

    def _heard(self, question: str, sent_photos: bool) -> ChatMessageUser:
        if sent_photos or asks_for_photos(question):
            question += "\n\n" + phrases("stage")["photos_sent" if sent_photos else "no_more_photos"]
        return ChatMessageUser(content=question)


def _spoken(reply: Reply) -> str:
    """What the clinician may hear. The patient's thinking goes through all its facts."""
    # An answer takes a few sentences, so what runs to the cap with no end to any thinking may be thinking.
    unfinished = reply.ending == "cut_off" and not closes_thinking(reply.text)
    return "" if unfinished or reply.ending == "filtered" else without_thinking(reply.text)
