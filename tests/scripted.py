"""Scripted models that tests and benchmarks share."""

import json

from rexwild_inspect.authoring.pipeline import CRITERIA


def writer(**replies):
    """A model that does each stage well, but for the replies given."""

    def script(request):
        drafts = [json.loads(line) for line in request.last.splitlines() if line.startswith('{"question"')]
        written = [
            {"question": f"Given the cue, what is {n}?", "options": [f"key {n}", "None", "1.50"]}
            for n in range(5)
        ]
        stages = {
            "caption": ("Could this caption", "no" if "X-ray" in request.last else "Yes."),
            "image": ("Is this an ordinary", "yes"),
            "write": ("Write five", [{**each, "answer": each["options"][0]} for each in written]),
            "cues": ("Rewrite each", [each["question"].replace("Given the cue, w", "W") for each in drafts]),
            "harden": ("Make each", [[*each["options"], "near miss"] for each in drafts]),
            "score": ("Score each", [dict.fromkeys(CRITERIA, n + 1) for n in range(len(drafts))]),
            "tag": ("Give each", ["skin and hair"] * len(drafts)),
        }
        reply = next(replies.get(name, usual) for name, (cue, usual) in stages.items() if cue in request.last)
        return reply if isinstance(reply, str) else f"```json\n{json.dumps(reply)}\n```"

    return script
