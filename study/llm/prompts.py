"""The prompts that the play loop sends to the model, besides the server's guide."""

UNATTENDED = """
You are playing unattended, so keep calling tools. What you write beside a call is shown to those who watch: a short
line now and then is enough, and you need not call `say`. From time to time this conversation is replaced by your own
summary of it, with your objectives and notes.
"""
WHOLE_GAME = "Play this game to its end."
GOAL = "Play this game until you have reached this milestone: {goal}."
NEW_TASK = "Your task has changed. It is now: {task}"
SUMMARISE = (
    "This conversation is about to be cleared. Call no tool. In at most 300 words, write what you will need in order "
    "to go on: what is done, what you were doing and will do next, and what you have learnt or tried in vain. "
    "Your task, objectives, notes and the game's state will be given again."
)
SUMMARY = "Your summary of your play so far:\n{summary}"
RECAP = "Your turns since then, retold:"
RECAP_CALL = "You called {tool} with {arguments}."
DEFECTIVE = {
    "cut off": "Your last answer was cut off, and nothing in it was done. Think and write less.",
    "malformed": "Your last answer was malformed, and nothing in it was done. Answer again.",
    "filtered": "Your last answer was stopped by a content filter, and nothing in it was done. Answer again.",
    "empty": "Your last answer had no words and no call. Answer again.",
}
PROBE = "Say OK."
RESTARTED = (
    "The program was stopped, and has been started again. An emulated game is back at its title screen, and has lost "
    "whatever was not saved: continue it, and check what you still have. The owner may have put in another game."
)
CUT_OFF = "The program stopped during this call or before it. It may or may not have happened."
SKIPPED = "Not run, because an earlier call in this answer was not done."
NOT_JSON = "The arguments were not a JSON object. Make the call again."
GO_ON = "Nobody is here to answer. Go on with a tool call. If you have finished, or have given up, say only that."
WAITED = "A person had the controls, and has given them back. Now: {reply}"
