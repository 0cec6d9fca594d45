"""Panes, lists of places, background work and the mouse, through Textual's pilot."""

import threading
import time

from support import pilot
from textual import events
from textual.widgets import Input

from hlview.errors import InputError
from hlview.render.gutter import Column
from hlview.source.places import Place
from hlview.syntax.engine.kinds import COMMENT
from hlview.tui.commands.results import Result, jump, list_results
from hlview.tui.widgets.pane import PaneWidget

page = pilot.page


def test_two_places_in_one_file_side_by_side_or_stacked(page):
    session = page("n.cu", size=(160, 20)).keys("s100g")
    assert session.lines[1].split() == ["1", "int", "line1;", "│100", "int", "line100;"]
    assert session.keys("<tab>", "5j").lines[1].split()[::3] == ["6", "│100"]
    assert session.keys("M").lines[1].split()[0] == "100"
    session.do(lambda pilot: pilot.resize_terminal(80, 21)).settle()
    assert [session.lines[y].split()[0] for y in (1, 11)] == ["100", "6"]
    assert "│" in session.keys("_").lines[1]
    assert {strip.cell_length for strip in session.strips} == {80}
    assert session.keys("c").top == 100
    assert "only one pane" in session.keys("c").status
    assert "room for 4" in session.keys("ssss").status


def test_a_page_typed_straight_after_a_split_is_the_new_panes(page):
    assert page("n.cu", size=(80, 21)).keys("sf").cursor == 10


def test_two_files_and_a_reload_that_both_panes_see(page, write):
    session = page("n.cu", write("b.cu", "int other;\n"), size=(170, 20)).keys("s:n")
    assert "line1;" in session.lines[1] and "other" in session.lines[1]
    session.keys(":p100g")
    write("n.cu", "int anew;\n")
    assert session.keys("R").lines[1].count("anew") == 2


def test_the_mouse_acts_on_the_pane_under_it_and_in_order_with_keys(page):
    session = page("n.cu", size=(160, 20)).keys("s100g")
    assert session.mouse(("wheel", 10, 5)).lines[1].split()[::3] == ["4", "│100"]
    assert session.mouse(("down", 10, 3), ("up", 10, 3), "y").app.clipboard == "int line6;\n"
    assert session.mouse(("down", 90, 1), ("move", 88, 2), ("up", 88, 2)).app.clipboard == "line100;\nint"


def test_what_shows_may_change_between_press_and_release(page, write):
    for keys in (":n", "R", "sc", "&", "t"):
        session = page("n.cu", write("b.cu", "x\n"))
        write("n.cu", pilot.NUMBERED)
        session.mouse(("down", 40, 15), *keys, ("move", 45, 18), ("up", 45, 18))
        assert session.app.is_running
        assert keys == "sc" or not session.app.clipboard


def test_generated_text_with_marks_columns_and_notes(page):
    def show(pager):
        buffer = pager.buffer_of("made", "one\ntwo\n", COMMENT * 3 + "\n" + COMMENT * 3 + "\n")
        buffer.columns["test"] = Column(3, lambda number: ("gutter", f"\x1b{number}"))
        buffer.tints["test"], buffer.notes[0] = {1}, [("note", COMMENT * 4)]
        pager.beside(buffer, "test").aim((1, 0))
        assert pager.beside(buffer, "test") is pager.pane_for("test") is not pager.pane

    session = page("n.cu").act(show)
    assert session.lines[12:15] == ["  1   ␛1 one", "         note", "  2   ␛2 two"]
    assert session.styles_of("two")[0].bgcolor and not session.styles_of("one")[0].bgcolor


def test_a_list_fills_previews_and_is_stepped_through(page, write):
    write("b.cu", pilot.NUMBERED.replace("line", "other"))
    more = threading.Event()

    def find(job):
        yield Result(Place("b.cu", 200), [("", "first")])
        job.report("1/2 files")
        more.wait(20)
        yield Result(Place("n.cu", 150), [("", "second")])

    session = page("n.cu").act(lambda pager: list_results(pager, "Uses", find), waits=False)
    session.until("other200;").until("1/2 files")
    more.set()
    assert "line150;" in session.settle().keys("<down>").text
    assert (session.keys("<up>", "<enter>").pager.path, session.cursor) == ("b.cu", 200)
    assert "Uses: 2/2" in session.keys(")").status
    assert "no more" in session.keys(")").status
    assert (session.keys("<ctrl+o>", "<ctrl+o>").pager.path, session.cursor) == ("n.cu", 1)


def test_escape_cancels_a_list_and_goes_back(page):
    stopped = threading.Event()

    def find(job):
        job.on_cancel(stopped.set)
        yield Result(Place("reduce.cu", 30), [])
        stopped.wait(20)

    session = page("n.cu:100")
    before = session.lines[:-1]
    session.act(lambda pager: list_results(pager, "Uses", find), waits=False).until("__ldg")
    assert session.keys("<escape>").lines[:-1] == before
    assert stopped.is_set()


def test_keys_typed_ahead_of_a_slow_answer_act_after_the_jump(page):
    def find(_):
        yield Result(Place("n.cu", 70), [])
        time.sleep(0.4)

    def look_up_and_type(pager):
        session.app.post_message(events.Key("j", "j"))
        return list_results(pager, "Definitions", find, jumps_if_one=True)

    session = page("n.cu")
    assert session.act(look_up_and_type).cursor == 71


def test_lists_of_none_or_one_and_places_that_cannot_be_opened(page):
    session = page("n.cu")
    assert "no uses" in session.act(lambda pager: list_results(pager, "Uses", lambda _: [], "no uses")).status
    one = [Result(Place("n.cu", 70), [])]
    assert session.act(lambda pager: list_results(pager, "Uses", lambda _: one, jumps_if_one=True)).cursor == 70
    assert session.pager.mode is None
    assert "not a regular file" in session.act(lambda pager: jump(pager, Place("/dev/zero", 1))).status


def test_keys_answer_while_work_goes_on_and_escape_stops_it(page):
    def fail(_):
        raise InputError("no compiler")

    stopped = threading.Event()
    session = page("n.cu")
    session.act(lambda pager: pager.start("compiling", lambda _: stopped.wait(20)).on_cancel(stopped.set), waits=False)
    assert session.keys("5j", waits=False).until("compiling").top == 6
    assert "stopped compiling" in session.keys("<escape>").status
    assert stopped.is_set()
    assert "no compiler" in session.act(lambda pager: pager.start("compiling", fail, print) and None).status


def test_textual_lays_the_panes_out_and_keeps_the_focus(page):
    session = page("n.cu", size=(161, 24)).keys("ss", "_")
    widgets = {widget.pane: widget for widget in session.app.screen.query(PaneWidget)}
    panes = list(session.pager.panes)
    assert [widgets[pane].region.x for pane in panes] == [0, 53, 107]
    assert [widgets[pane].size.height - 1 for pane in panes] == [pane.view.height for pane in panes]
    assert session.keys("<tab>").app.focused is widgets[panes[0]]
    assert isinstance(session.keys("/").app.focused, Input)
    assert session.keys("<escape>").app.focused is widgets[panes[0]]
    assert session.act(lambda _: session.app.screen.set_focus(widgets[panes[1]])).pager.pane is panes[1]
    assert session.keys("c").app.focused is widgets[panes[0]]


def test_keys_in_one_burst_see_the_new_layout(page):
    assert page("n.cu").keys("sf").pager.view.top[0] == page("n.cu").keys("s").keys("f").pager.view.top[0] == 11


def test_a_click_does_not_take_the_focus_from_keys_that_still_wait(page):
    session = page("n.cu", size=(160, 24)).keys("s")
    is_over = []
    session.act(lambda pager: pager.until(lambda: is_over), waits=False).keys("9j", waits=False)
    session.do(lambda pilot: pilot.click(offset=(10, 1)))
    is_over.append(True)
    session.pager.notify()
    assert [pane.view.top[0] for pane in session.settle().pager.panes] == [0, 9]
    assert session.pager.panes.place == 0


def test_tab_straight_after_a_split_goes_on_to_the_next_pane(page):
    session = page("n.cu", size=(240, 24)).keys("s")
    assert session.keys("s", "<tab>").pager.panes.place == 0
