"""A scripted model for the practice cartridge. Like a real one, it knows only what each request tells it."""

import json
import re

from study.llm import prompts
from tests.llm.mock_api import Answer

ERRANDS = [
    ("talk_to", {"x": 5, "y": 3}),
    ("navigate_to", {"target_map_id": 0}),
    ("navigate_to", {"target_map_id": 3, "on_battle": "fight"}),
    ("talk_to", {"x": 0, "y": 3}),
    ("navigate_to", {"target_map_id": 4}),
    ("talk_to", {"x": 2, "y": 2}),
]
MARK = re.compile(r"(Trying|Next is) errand (\d+)\.")


def errand(request):
    """The one to do now, by its own remarks or its summary, and the replies that followed."""
    number, trying = 0, False
    for text in request.texts:
        if mark := MARK.search(text):
            number, trying = int(mark[2]), mark[1] == "Trying"
        elif trying and text.startswith("{"):
            number, trying = number + (json.loads(text).get("outcome") == "done"), False
    return number


def practice_player(request, prefix=""):
    number = errand(request)
    if request.texts[-1].endswith(prompts.SUMMARISE):
        return Answer(f"Next is errand {number}.")
    replies = [json.loads(text[text.index("{") :]) for text in request.texts if '"scene"' in text]
    state = replies[-1] if replies else {"scene": "title"}
    options, words = state.get("menu", {}).get("options", ()), ""
    if state["scene"] == "battle":
        tool, arguments = "battle", {"action": "auto"}
    elif wanted := [option for option in ("CONTINUE", "NEW GAME", "YES") if option in options]:
        tool, arguments = "choose", {"option": wanted[0]}
    elif state["scene"] != "overworld":
        tool, arguments = "do_action", {"action": "text"}
    elif number < len(ERRANDS):
        (tool, arguments), words = ERRANDS[number], f"Trying errand {number}."
    else:
        return Answer("The lamp is lit.")
    return Answer(words, [(prefix + tool, arguments)])
