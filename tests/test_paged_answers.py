"""`-i` opens in the pager an answer that would otherwise only be printed."""

import pytest


@pytest.mark.parametrize("question", ["--references warp_sum", "--symbols warp_sum", "--search warp_sum"])
def test_a_look_up_can_be_stepped_through(terminal, question):
    pager = terminal(f"hlview -i {question}").until("] next")
    pager.send("\r").until("ctrl+o goes back").until("T warp_sum(T value)").send("q")
    assert pager.exit_status() == 0 and pager.is_as_found()


@pytest.mark.parametrize("question", ["--outline reduce.cu", "--calls reduce --only sync"])
def test_a_table_stays_until_quit(terminal, question):
    pager = terminal(f"hlview -i {question}").until("reduce").send("h").until("To begin with")
    assert pager.send("qq").exit_status() == 0


def test_no_answer_opens_nothing(terminal):
    pager = terminal("hlview -i --definition nowhere")
    assert pager.exit_status() == 1 and pager.text.strip() == "hlview: no definition of nowhere"
