from hypothesis import given
from hypothesis import strategies as st

from pokemon.observation import Observation
from pokemon.transcript import Transcript
from vision.observation import Menu

MAP = Observation("overworld")


def box(top="", bottom="", scene="dialogue", **more):
    return Observation(scene, dialogue=f"{top} {bottom}".strip() or None, dialogue_lines=(top, bottom), **more)


def spoken(*lines, scene="dialogue"):
    """Every picture of a paragraph as it types and scrolls. Each waits on its ▼ for a while."""
    pictures = [box(scene=scene)] * 4 + [box(lines[0][:end].strip(), scene=scene) for end in range(len(lines[0]) + 1)]
    for top, bottom in zip(lines, lines[1:] or [""], strict=False):
        pictures += [box(top, bottom[:end].strip(), scene) for end in range(len(bottom) + 1)]
        pictures += [box(top, bottom, scene, prompt=True)] * 4
    return pictures


def heard(pictures, transcript=None):
    transcript = transcript or Transcript()
    return [message for frame, seen in enumerate(pictures) for message in transcript.feed(seen, 2 * frame)]


def test_scrolling_lines_make_one_message():
    assert heard([*spoken("The ferry leaves", "at dawn, so be", "at the pier."), MAP]) == [
        "The ferry leaves at dawn, so be at the pier."
    ]


def test_a_sentence_that_runs_over_a_cleared_box_stays_whole():
    pictures = [*spoken("If it rains", "all week"), *spoken("we stay in."), *spoken("Sorry!"), MAP]
    assert heard(pictures) == ["If it rains all week we stay in.", "Sorry!"]


def test_a_message_said_twice_is_heard_twice():
    assert heard([*spoken("Ouch!", scene="battle") * 2, MAP]) == ["Ouch!", "Ouch!"]


def test_fades_and_half_cleared_boxes_double_nothing():
    page = spoken("Shall we go", "home now?")
    assert heard([*page, Observation("transition"), page[-1], box("", "home now?"), box(), MAP]) == [
        "Shall we go home now?"
    ]


def test_a_scrap_that_lasts_several_looks_doubles_nothing():
    pictures = [*spoken("The baker took", "the bread."), *[box("took", "the bread.")] * 3, *spoken("Oh!"), MAP]
    assert heard(pictures) == ["The baker took the bread.", "Oh!"]


def test_a_repeat_is_heard_though_the_empty_box_between_was_missed():
    again = [seen for seen in spoken("Knock knock!") if seen.dialogue]
    assert heard([*again, *again, MAP]) == ["Knock knock!"] * 2


def test_a_page_put_back_by_a_closing_menu_is_not_heard_again():
    pictures = [*spoken("Good day!"), *spoken("Have a look."), *[box("Good day!")] * 3, *spoken("Bye."), MAP]
    assert heard(pictures) == ["Good day!", "Have a look.", "Bye."]


def test_a_question_is_given_while_it_waits_and_not_again():
    transcript = Transcript()
    assert heard([*spoken("Tea?")[:-4], box("Tea?", menu=Menu(("YES", "NO")))], transcript) == []
    assert transcript.flush() == ["Tea?"]
    assert heard([box("Tea?"), *spoken("Here."), MAP], transcript) == ["Here."]


def test_half_a_sentence_is_kept_until_it_is_whole():
    transcript, pictures = Transcript(), spoken("One two", "three four", "five.")
    waiting = next(index for index, seen in enumerate(pictures) if seen.prompt) + 1
    assert heard(pictures[:waiting], transcript) + transcript.flush() == []
    assert heard([*pictures[waiting:], MAP], transcript) == ["One two three four five."]


def test_japanese_lines_keep_the_marks_that_scrolling_takes_away():
    pictures = [box("り"), box("リボンが"), box("リボンが", "ある"), box("リホンか", "ある"), box("ある", "よ"), MAP]
    assert heard(pictures) == ["リボンが ある よ"]


WORDS = st.sampled_from(["oak", "ash", "elm", "fir", "yew", "bay", "box", "fig"])
PARAGRAPHS = st.lists(st.lists(WORDS, min_size=1, max_size=4, unique=True), min_size=1, max_size=4)


@given(PARAGRAPHS, st.integers(1, 4))
def test_no_message_is_lost_or_doubled_whatever_the_rate_of_looking(paragraphs, every):
    paragraphs = [[*lines[:-1], lines[-1] + "."] for lines in paragraphs]
    pictures = [seen for lines in paragraphs for seen in spoken(*lines)]
    assert heard([*pictures[::every], MAP]) == [" ".join(lines) for lines in paragraphs]
