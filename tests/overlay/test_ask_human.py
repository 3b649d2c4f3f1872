import anyio
import pytest
from mcp import Client
from mcp.types import ElicitResult

pytestmark = pytest.mark.anyio


def open_question(served):
    return served.panel("control", lambda control: control["question"])["question"]


async def test_a_client_with_elicitation_puts_the_question_to_its_user(rig, mode):
    async def user(context, params):
        return ElicitResult(action="accept", content={"answer": f"You said: {params.message}"})

    with rig() as served:
        async with served.agent(mode=mode, elicitation_callback=user) as agent:
            told = await agent("ask_human", question="Which\x1b way?")
            assert told == {
                "outcome": "done",
                "answer": "You said: The agent asks: Which  way?",
                "answered_by": "client",
            }
            assert "human_answers" not in await agent("get_game_state")


async def test_with_no_overlay_and_a_user_who_declines_it_ends_at_once(rig, mode):
    async def user(context, params):
        return ElicitResult(action="decline")

    with rig(web={"http": None}) as served, anyio.fail_after(30):
        for callback in (user, None):
            async with Client(served.served.server, mode=mode, elicitation_callback=callback) as client:
                told = (await client.call_tool("ask_human", {"question": "Anybody?"})).structured_content
                assert told["outcome"] == "timeout"
                assert "no operator" in told["reason"]


async def test_the_operator_can_answer_while_the_clients_user_is_away(rig, mode):
    async def absent_user(context, params):
        await anyio.sleep_forever()

    def answer():
        served.control("answer", question=open_question(served)["id"], text="North")

    with rig() as served:
        served.control("presence")
        async with (
            served.agent(mode=mode, elicitation_callback=absent_user) as agent,
            anyio.create_task_group() as group,
        ):
            group.start_soon(anyio.to_thread.run_sync, answer)
            assert (await agent("ask_human", question="Which way?"))["answer"] == "North"


async def test_it_times_out_and_a_late_answer_arrives_once(rig):
    with rig(policy={"answer_wait_s": 0.05}) as served:
        async with served.agent() as agent:
            assert (await agent("ask_human", question="Which way?"))["outcome"] == "timeout"
            assert served.control("answer", question=open_question(served)["id"], text="North").status_code == 200
            assert (await agent("wait"))["human_answers"] == [{"question": "Which way?", "answer": "North"}]
            assert "human_answers" not in await agent("wait")


async def test_asking_again_collects_an_answer_given_in_between(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("ask_human", question="Which way?")
            served.control("answer", question=open_question(served)["id"], text="North")
            assert (await agent("ask_human", question="Which way?"))["answer"] == "North"


async def test_an_answer_never_goes_to_a_question_that_replaced_the_one_shown(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("ask_human", question="May I walk north?")
            shown = open_question(served)
            await agent("ask_human", question="May I release the party?")
            assert served.control("answer", question=shown["id"], text="Yes").status_code == 409
            assert "human_answers" not in await agent("wait")


async def test_a_reworded_question_gets_the_answer_that_waits_with_the_question_that_it_answers(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("ask_human", question="Which way?")
            served.control("answer", question=open_question(served)["id"], text="North")
            told = await agent("ask_human", question="Where should I go?")
            assert told["human_answers"] == [{"question": "Which way?", "answer": "North"}]
            assert "answer" not in told
            assert served.panel("control", lambda control: "Where should I go?" in str(control["question"]))
            assert "human_answers" not in await agent("wait")


async def test_a_question_and_then_its_answer_outlast_a_restart_until_the_agent_has_it(rig):
    with rig(policy={"answer_wait_s": 0}) as served:
        async with served.agent() as agent:
            await agent("ask_human", question="どっち?")
    with rig() as served:
        assert served.control("answer", question=open_question(served)["id"], text="North").is_success
    for expected in ([{"question": "どっち?", "answer": "North"}], None):
        with rig() as served:
            async with served.agent() as agent:
                assert (await agent("wait")).get("human_answers") == expected
