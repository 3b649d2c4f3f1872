import inspect_ai
import pytest
from inspect_ai.model import ContentImage, ModelOutput, get_model

from common.errors import BadInput
from gbrig.evals import tasks
from tests.study.test_gym import walk as walk

MOCK = "mockllm/model"


def evaluate(tmp_path, walk, calls, **options):
    outputs = [ModelOutput.for_tool_call(MOCK, tool, arguments) for tool, arguments in calls]
    outputs.append(ModelOutput.from_content(MOCK, "I have passed the task."))
    for output in outputs:
        output.usage = inspect_ai.model.ModelUsage()  # or the mock downloads a tokenizer to count with
    walk.write_text(walk.read_text().replace("calls = 1", "calls = 3"))
    evaluation = tasks(str(walk), state_dir=tmp_path / "state", **options)
    model = get_model(MOCK, custom_outputs=outputs)
    [log] = inspect_ai.eval(evaluation, model, log_dir=str(tmp_path / "logs"), display="none")
    assert log.status == "success", log.error
    return log, log.samples[0], log.samples[0].scores["referee"]


def test_a_model_sees_a_picture_and_passes_through_mcp(tmp_path, walk):
    calls = [("get_screenshot", {}), ("press_button", {"button": "right"}), ("press_button", {"button": "left"})]
    log, sample, score = evaluate(tmp_path, walk, calls, perception="screenshot")
    assert (score.value, score.answer, score.metadata["calls"]) == ("C", "goal", 2)
    assert any(isinstance(part, ContentImage) for part in sample.messages[3].content)
    assert log.eval.metadata["assist"] == "buttons"
    offered = {tool.name for event in sample.events if event.event == "model" for tool in event.tools}
    assert "press_button" in offered
    assert not offered & {"navigate_to", "load_rom"}


def test_the_models_own_word_does_not_count(tmp_path, walk):
    _, _, score = evaluate(tmp_path, walk, [("press_button", {"button": "down"})], assist="basic")
    assert (score.value, score.answer) == ("I", "agent_stopped")


def test_a_task_for_another_cartridge_is_refused_before_any_model_is_asked(walk):
    walk.write_text(walk.read_text().replace('"practice"', '"red"'))
    with pytest.raises(BadInput, match="is for red"):
        tasks(str(walk))
