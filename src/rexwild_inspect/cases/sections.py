"""Split a clinician's reply into its headed parts, whether it is Markdown, plain text or JSON."""

import ast
import json
import re
from contextlib import suppress

from rexwild_inspect.questions.thinking import without_thinking

NOTE_SECTIONS = ("history", "findings", "assessment", "plan")
_HEADINGS = {
    "differential": r"(?:(?:ranked|final|my|top \w+) )*"
    r"(?:differentials?(?: diagnos[ie]s)?|ddx|(?:possible |ranked )?diagnoses)",
    "diagnosis": r"(?:(?:final|primary|leading|working|most likely|likely|top|my) )*diagnosis",
    "history": r"(?:patient |clinical )?history(?: of present(?:ing)? \w+)?|hpi|subjective",
    "findings": r"(?:(?:key|visual|clinical|physical|image|photo\w*|exam\w*) )*findings"
    r"|objective|examination",
    "assessment": r"assessment|impression",
    "plan": r"(?:management |treatment )?plan|management|recommendations?|next steps",
    "other": r"(?:(?:structured|clinical|soap) )*note|reasoning|rationale|explanation|disclaimer|summary",
}
_NAMED = "|".join(f"(?P<{name}>{pattern})" for name, pattern in _HEADINGS.items())
_HEADING = re.compile(
    rf"^(?:#+ ?|[-*•] )?[*_]*(?:\d[.)] )?[*_]*(?:{_NAMED})(?: \([^()\n]{{0,60}}\))?[*_]* ?(?::[*_]*|$)",
    re.IGNORECASE | re.MULTILINE,
)
# A longer reply is a model in a loop.
_LONGEST = 40_000


def sections(reply: str) -> dict[str, str]:
    """Each part's text by its kind; a later one replaces an earlier. What has no heading is under `""`."""
    text = without_thinking(reply).replace("\r\n", "\n")[:_LONGEST]
    text = re.sub(r"[^\S\n]+(?=\n|$)", "", _without_json(text)).strip()
    marks = list(_HEADING.finditer(text))
    parts = {"": text[: marks[0].start()] if marks else text}
    for mark, following in zip(marks, [*marks[1:], None], strict=False):
        body = text[mark.end() : following.start() if following else None]
        # Under each item of a list, "Rationale:" is a part of that item.
        kind = str(mark.lastgroup)
        if kind in ("other", "findings", "plan") and _inside_a_list(parts, text[mark.end() :]):
            parts[next(reversed(parts))] += "\n" + body.partition("\n")[2]
        elif body.strip(" \n*_-#"):
            parts.pop(kind, None)
            parts[kind] = body.strip(" ").strip("\n")
    return parts


def _inside_a_list(parts: dict[str, str], rest: str) -> bool:
    """Whether the next number after this heading continues the list before it."""
    number = r"(?m)^[#* ]{0,6}(\d)[.)]"
    before, after = re.findall(number, parts[next(reversed(parts))]), re.search(number, rest)
    return bool(before and after and int(after[1]) == int(before[-1]) + 1)


def _without_json(text: str) -> str:
    """Rewrite a JSON answer as headed text, so that one reader serves both."""
    for opening in list(re.finditer(r"""\{\s*["']|\[\s*["'{]""", text))[:1]:
        body = text[opening.start() : max(text.rfind("}"), text.rfind("]")) + 1]
        for parse in json.loads, ast.literal_eval:
            with suppress(ValueError, SyntaxError, TypeError, RecursionError):
                return _as_text("differential", parse(body))
        # JSON that was cut off or is slightly broken still names its diagnoses.
        names = re.findall(r'"(?:diagnosis|name|condition)":\s*"([^"]+)"', text)
        if not names and (listed := re.search(r'\[\s*("[^\]]*)', text)):
            names = re.findall(r'"([^"]+)"\s*(?:,|$)', listed[1])
        return _as_text("differential", names) if names else text
    return text


def _as_text(heading: str, value: object) -> str:
    heading = re.sub(r"(?<=[a-z])(?=[A-Z])|_", " ", heading)
    is_differential = bool(re.search(r"(?i)differential|diagnoses|ddx", heading))
    if isinstance(value, dict) and is_differential and all(str(key).isdecimal() for key in value):
        value = [value[key] for key in sorted(value, key=int)]
    if isinstance(value, dict):
        return f"{heading}:\n" + "\n".join(_as_text(str(key), inner) for key, inner in value.items())
    if isinstance(value, list) and is_differential:
        if all(isinstance(item, dict) and str(item.get("rank")).isdecimal() for item in value):
            value = sorted(value, key=lambda item: int(item["rank"]))
        return "differential:\n" + "\n".join(f"{n}. {_name_in(item)}" for n, item in enumerate(value, 1))
    body = "\n".join(f"- {item}" for item in value) if isinstance(value, list) else value or ""
    return f"{heading}:\n{body}"


def _name_in(item: object) -> str:
    if isinstance(item, dict):
        texts = {str(key).lower(): value for key, value in item.items() if isinstance(value, str)}
        named = (texts[key] for key in ("diagnosis", "name", "condition", "disease", "dx") if key in texts)
        item = next(named, next((text for text in texts.values() if not text.isdecimal()), ""))
    return " ".join(str(item or "").split())
