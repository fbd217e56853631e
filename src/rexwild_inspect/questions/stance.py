"""What a reply says about an option that it mentions: for it, against it, or nothing."""

import re

from rexwild_inspect.questions.mentions import Mention, after, before, ends_phrase
from rexwild_inspect.questions.refusals import refuses

# Words that may stand between a cue and the option that it introduces.
FILLER = (
    r"(?:[\s:=\"'(\[{>,\-–—→✓✔✅]"
    r"|\b(?:the|an?|option|choice|letter|answer|is|be|to|most|likely|probably|clearly"
    r"|definitely|actually|indeed|still|therefore|thus|then|either|both|that|of|patient's)\b){0,16}"
)
_CLAUSE_BREAK = (
    r"(?i)[.!?;:](?:\s|\Z)|[\n—]|, |\b(?:but|however|so|therefore|because|since|although|though)\b"
)
_BE = r"(?:is|are|was|seems?|appears?|looks?|would be|can be|remains?)(?: to be)?"
_ADVERB = r"(?:(?:\w+ly|also|therefore|thus|very|much|far|all|both) )?"
_LINK = r"[ .:,(\-–—→|\"']{0,5}(?:(?:this|that|which|it)(?: option)? )?"

_DISMISSED = (
    r"(?i)(?:\bnot|n't|\bno|\bnon|\bnever|\bneither|\bnor|\bunlike|\bthan"
    r"|\binstead of|\bagainst|\bover|\bwithout"
    r"|\bexclud\w+|\beliminat\w+|\brul\w+ out|\bwhether"
    r"|\b(?:opposed|compared|contrast) (?:to|with)|\bless likely"
    r"|\b(?:incorrect|wrong)(?: answers?)?:|[✗✘❌]|\be\.g\.,?|\bexample[,:]?|\bformat:?"
    r"|\bmimics?|\b(?:can|may) resemble|\bmistaken for|\bconfused with"
    r"|(?:n't|not) think (?:\w+ ){0,2}(?:is|it's))"
    r"(?:[ \"'(\-]|\b(?:the|an?|be|choose|pick|select|option|choice)\b){0,8}\Z"
)
_DOUBTED = (
    r"(?i)\b(?:not|no|without|unlike|whether|if|unless|absence|lacks?|against|cannot|unlikely)\b|n't\b"
    r"|\b(?:rather than|instead of|other options|distinguish|differentiate)\b"
)
_FAULTED = (
    rf"(?i){_LINK}(?:{_BE} )?{_ADVERB}"
    r"(?:wrong|incorrect|unlikely|less\b|ruled out|excluded|eliminated|[✗✘❌])"
    rf"|\)? {_BE} {_ADVERB}(?:not|normal|spared|unaffected|absent|unremarkable)\b"
    r"|\)? (?:\w+n't|cannot|(?:does|do|would) not|would (?!be\b))|\)?\"?\?"
)
_BEST = r"(?:correct|best|closest|most (?:likely|probable|appropriate|accurate|consistent|plausible|fitting))"
_PREFERRED = (
    rf"(?i)(?:(?<!second )(?<!next )\b{_BEST}\b[^.\n]{{0,90}}?(?:\b(?:is|are|be|with|as|by|to)\b|:)"
    r"|\b(?:best|closely) (?:matches|fits|describes)"
    r"|\b(?:matches|corresponds to|leaves|leaving|favou?rs|points to)"
    r"|\b(?:diagnosis|conclusion|impression|guess|verdict)(?::| is| would be|\n)"
    r"|\b(?:I|we)(?:'d|'ll|'m)?(?: \w+){0,3} (?:say|think|guess|favou?r"
    r"|lean\w* towards?|go(?:ing)? (?:with|for))"
    rf"|(?<!second )(?<!next )\bmost (?:likely|probably)|[✓✔✅]){FILLER}\Z"
)
_PRAISED = (
    rf"(?i){_LINK}(?:{_BE} )?{_ADVERB}(?:the |my )?"
    rf"(?:{_BEST}\b|(?:right |final )?(?:answer|choice)\b(?!:)|(?:fits|matches) (?:best|well)|[✓✔✅])"
)
_STATED = (
    r"(?i)(?:\b(?:is|are|it's|be|shows?|depicts?|demonstrates?|represents?"
    r"|suggests?|indicates?|involves?|affects?"
    r"|consistent with|suggestive of|characteristic of|typical of"
    r"|looks? like|resembles?|making it|probably|likely)"
    rf"(?: \w+(?:ing|ed))?(?: (?:in|on|at|by|from))?){FILLER}\Z"
)
_SUPPOSED = (
    r"(?i)(?:\b(?:if|unless|otherwise)\b(?! (?:I|forced|pressed)\b)[^.\n]*|(?:^|[.\n] ?)(?:had|were) [^.\n]*"
    r"|\b(?:whether|doubt|don't think|not think|thought|tempting"
    r"|(?:some|one|you) (?:might|may|would))\b[^.,\n]*)\Z"
)
_INFERRED = r"(?i)\b(?:therefore|thus|hence|so|overall|in conclusion|in summary)\b[^.\n]*\Z"


def _clause(text: str, mention: Mention) -> str:
    """The mention's own clause, up to the mention."""
    return re.split(_CLAUSE_BREAK, before(text, mention.start))[-1]


def _item(text: str, mention: Mention) -> str:
    """What a list says of its item: the rest of the line."""
    return text[mention.end : mention.end + 600].partition("\n")[0] if mention.listed else ""


def dismissed(text: str, mention: Mention) -> bool:
    """Whether the option is named only to be ruled out, doubted, or given as an example."""
    if re.search(_DISMISSED, before(text, mention.start)) or re.match(_FAULTED, after(text, mention.end)):
        return True
    if re.search(r"(?i)^\W{1,5}(?:no|not)\b|\b(?:incorrect|unlikely)\b|[✗✘❌]", _item(text, mention)):
        return True
    clause = _clause(text, mention)
    # "The photograph shows both hands" sets the scene.
    if text[mention.start : mention.start + 5].casefold() == "both " and (
        clause.endswith((" shows ", " of ")) or re.match(r" are (?:visible|shown)", after(text, mention.end))
    ):
        return True
    return not mention.lettered and bool(re.search(_DOUBTED, clause) or refuses(clause))


def preferred(text: str, mention: Mention) -> bool:
    """Whether the option is called the best: "the most likely cause is…", "… is correct"."""
    if re.match(_PRAISED, after(text, mention.end)):
        return True
    if mention.listed:
        verdict = rf"(?i)[.\-–—:(] ?(?:(?:this|it) is (?:the )?)?{_BEST}\b|[✓✔✅]"
        return bool(
            re.search(verdict, _item(text, mention)) or re.search(r"[✓✔✅] ?\Z", before(text, mention.start))
        )
    return re.search(_PREFERRED, before(text, mention.start)) is not None


def stated(text: str, mention: Mention) -> bool:
    """Whether the option is what a sentence asserts: "this is…", "the photograph shows…", "… is closer"."""
    compared = re.match(r"(?i) (?:is |appears )?(?:more|better|closer)\b", after(text, mention.end))
    is_sentence = re.search(r" (?:is|are) ", text[mention.start : mention.end])
    left = before(text, mention.start)
    if left.endswith(", ") and not mention.lettered and not (compared or is_sentence):
        return False
    rounds_off = (
        mention.lettered
        and left.endswith((", ", ": ", " but "))
        and re.match(r"\.?(?:\n|\Z)|\. ", after(text, mention.end))
    )
    return not mention.listed and bool(compared or is_sentence or rounds_off or re.search(_STATED, left))


def supposed(text: str, position: int) -> bool:
    """Whether the sentence so far sets a condition, other than "if I had to guess", or reports a view."""
    return re.search(_SUPPOSED, before(text, position)) is not None


def inferred(text: str, mention: Mention) -> bool:
    """Whether the option is the outcome of an argument: "therefore it is…", "so, B"."""
    left = before(text, mention.start)
    return bool(re.search(_INFERRED, left)) and (stated(text, mention) or ends_phrase(text, mention.end))
