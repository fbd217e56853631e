"""Read a ranked list of diagnoses: bare names, without reasons or likelihoods, one to a rank."""

import re

from rexwild_inspect.cases.sections import sections
from rexwild_inspect.questions.refusals import refuses

LENGTH = 5
_LONGEST_NAME = 150
_NUMBERED = re.compile(
    r"(?m)^( *)(?:#+ |[-*•] |\| ?)?[*_]*(?:#|\(|rank |no\. ?)?(\d{1,2})(?:[.):]|[*_]* \|| [-–—])(?!\d)(.*)$",
    re.I,
)
_BULLETED = re.compile(r"(?m)^( *)[-*•+] (.*)$")
_LIKELIHOOD = (
    r"(?:(?:the )?(?:most|more|less|least|very|highly|second most) )?(?:(?:un)?likely|probabl[ey]"
    r"|possibl[ey]|suspected)"
    r"|(?:primary|top|leading|alternative|second|third) (?:diagnosis|consideration|choice)|consider"
    r"|diagnosis|diagnoses"
)
_ASIDE = re.compile(
    rf"(?i)%|\d\.\d|[,;/]|\b(?:{_LIKELIHOOD}|or|vs|versus|given|due|because|if|likelihood|probability|confidence|high|low|moderate|rule|e\.g)\b"
)
_REASON = re.compile(
    r"(?i):|;| [-–] |—|(?<!\bvs)(?<!\b[a-z])(?<!\bspp)\.(?: |$)| \|"
    r"|,? \b(?:because|given|since|based on|which|as suggested|(?:is|are) (?:the|a|most|also|less"
    r"|likely|possible)|due to (?:the|its))\b"
)
_EITHER = re.compile(
    r"(?i),? (?:and/or|or|vs\.?|versus) |, (?:possibly|maybe|perhaps|less likely) |(?<=\w\w) ?/ ?(?=\w\w)"
)
_ADJECTIVE = re.compile(r"(?i)\w+(?:al|ic|ous|ant|ive|ary|ar|ate|oid|ed|acute)")
# Lists also hold questions and advice.
_NOT_A_NAME = re.compile(
    r"(?i)\?$|^(?:see|seek|consult|visit|keep|avoid|apply|use|take|try|monitor|watch|note|check|tell|describe"
    r"|provide|share|upload|send|do|don't|if|when|how|what|your?|please)\b"
)
_DECLARED = re.compile(
    r"(?i)\b(?:diagnosis (?:here )?(?:is|would be)|consistent with|suggestive of|(?:this|it) (?:is"
    r"|looks like|appears to be))"
    r" (?:(?:most )?likely )?(?:an? )?([^.\n]+)"
)


def read_differential(reply: str, *, headed_only: bool = False) -> list[str]:
    """Up to five names. With `headed_only`, a list counts only under a heading that calls it one."""
    parts = sections(reply)
    first = _items(parts.get("diagnosis", ""), loose=True)[:1]
    listed = _items(parts.get("differential", ""), loose=True)
    if not (listed or headed_only):
        listed = _items(parts.get("other", ""), loose=False) if not parts[""].strip() else []
        listed = (
            listed or _items(parts.get("assessment", ""), loose=False) or _items(parts[""], loose=not first)
        )
    # Clinicians also write the diagnosis, and then a differential of what else it could be.
    names = (name for item in [*first, *listed] for name in _alternatives(_bare(item)))
    unique: dict[str, str] = {}
    for name in filter(None, names):
        unique.setdefault(comparable(name), name)
    return list(unique.values())[:LENGTH]


def comparable(name: str) -> str:
    return " ".join(name.casefold().replace("’", "'").split()).strip(" .")


def _items(text: str, loose: bool) -> list[str]:
    """A list's top-level items. `loose` also takes bare names and a diagnosis declared in prose."""
    if text.strip().count("\n") == 0:
        text = re.sub(r"[,;]? (?=[2-9][.)] )", "\n", text.strip())
    # An earlier list may describe the picture.
    lead_in = re.search(
        r"(?i)\b(?:differential|diagnoses|possibilities|(?:possible|likely) (?:causes"
        r"|conditions))\b.*\n+ *\W*(?:1[.)]|[-*•] )",
        text,
    )
    if lead_in:
        text = text[text.index("\n", lead_in.start()) :]
    found = [(len(indent), int(number), item) for indent, number, item in _NUMBERED.findall(text)]
    if found:
        top = [(number, item) for indent, number, item in found if indent <= found[0][0]]
        restart = next((i for i in range(1, len(top)) if top[i][0] < top[i - 1][0]), None)
        items = [item for _, item in top[:restart]]
    elif bullets := _BULLETED.findall(text):
        items = [item for indent, item in bullets if len(indent) <= len(bullets[0][0])]
    elif re.search(r"(?m)^\|? ?:?-{3}.*\|", text):
        items = [line.strip("| ") for line in text.split("\n") if line.startswith("|")][2:]
    else:
        return _unlisted(text) if loose and not refuses(text) else []
    return [item for item in items if not _NOT_A_NAME.search(item.strip("*_ "))]


def _unlisted(text: str) -> list[str]:
    lines = [line.strip() for line in text.strip().split("\n\n")[0].split("\n") if line.strip()]
    if declared := _DECLARED.search(text):
        return [declared[1]]
    if len(lines) == 1:
        lines = re.split(
            r"(?i);|(?<!hand)(?<!foot),(?![^()]*\))(?! (?:NOS|or|possibly)\b)",
            _REASON.split(lines[0].replace(";", ","))[0],
        )
    sentence = re.compile(r"(?i)[?{}]|\b(?:I|you|is|are|has|shows?|there|image|photo\w*|picture)\b")
    names = [re.sub(r"^\s*and ", "", line) for line in lines]
    return (
        [] if any(sentence.search(_bare(name)) or len(_bare(name).split()) > 8 for name in names) else names
    )


def _bare(item: str) -> str:
    item = re.sub(r"[*_`]|^[\s|]+", "", item)
    item = re.sub(rf"(?i)^(?:(?:{_LIKELIHOOD})\b[:\s–—-]*)+", "", item.strip())
    # A short synonym or subtype in brackets belongs to the name. Likelihoods and other diseases don't.
    item = re.sub(
        r" ?[(\[]([^()\[\]]*)(?:[)\]]|$)",
        lambda m: "" if _ASIDE.search(m[1]) or len(m[1].split()) > 4 else m[0],
        item,
    )
    name = _REASON.split(item)[0]
    name = re.sub(rf"(?i)[,\s]*(?:~?\d+ ?%|(?<=, )(?:{_LIKELIHOOD}))\s*$", "", name)
    return name.strip(" ,.\"'“”")[:_LONGEST_NAME]


def _alternatives(name: str) -> list[str]:
    """ "A or B" takes two ranks, so that it never gets two chances at one."""
    parts = _EITHER.split(name)
    if len(parts) > 1:
        parts = [piece.strip(" ,") for part in parts for piece in re.split(r"(?i)(?<!hand)(?<!foot), ", part)]
    # "Basal or squamous cell carcinoma" shares its last words.
    shared = parts[-1].partition(" ")[2]
    return [f"{part} {shared}" if shared and _ADJECTIVE.fullmatch(part) else part for part in parts]
