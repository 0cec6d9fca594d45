"""A quit or a signal ends the run cleanly, whatever code it happens to interrupt."""

import os
import signal

import pytest

# Holds the import of a library back, in one of the places where an exception does not simply pass through.
GATE = """\
import os, sys, time
def wait(*_):
    open("waiting", "w").close()
    while not os.path.exists("open"):
        time.sleep(0.01)
def passed_on():
    wait()
def wrapped():
    type("Owner", (), {"field": type("Field", (), {"__set_name__": wait})()})
def replaced():
    try:
        wait()
    except BaseException:
        pass
    raise ImportError("as an extension module does")
def dropped():
    type("Garbage", (), {"__del__": wait})()
    wait()
def swallowed():
    try:
        wait()
    except BaseException:
        pass
def hold_back(event, details):
    if event == "import" and details[0] == os.environ["LIBRARY"] and not os.path.exists("waiting"):
        globals()[os.environ["FATE"]]()
sys.addaudithook(hold_back)
"""
FATES = ["passed_on", "wrapped", "replaced", "dropped", "swallowed"]


@pytest.fixture
def held(terminal, write, folder):
    def start(command, library, fate):
        write("gate/sitecustomize.py", GATE)
        screen = terminal(command, PYTHONPATH=str(folder / "gate"), LIBRARY=library, FATE=fate)
        return screen.until(lambda _: os.path.exists("waiting"))

    return start


def outcome(screen):
    return screen.exit_status(), screen.is_as_found(), b"Traceback" in screen.output


@pytest.mark.parametrize("fate", FATES)
def test_q_while_textual_is_imported(held, fate):
    assert outcome(held(["hlview", "reduce.cu"], "textual", fate).send("q")) == (0, True, False)


@pytest.mark.parametrize("fate", FATES)
def test_a_signal_while_textual_is_imported(held, fate):
    screen = held(["hlview", "reduce.cu"], "textual", fate)
    screen.process.terminate()
    assert outcome(screen) == (128 + signal.SIGTERM, True, False)


@pytest.mark.parametrize("fate", FATES)
def test_ctrl_c_while_a_command_that_prints_imports_a_library(held, fate):
    assert outcome(held(["hlview", "--help"], "typer", fate).send("\x03")) == (128 + signal.SIGINT, True, False)


def test_an_early_q_still_reports_a_missing_file(held):
    screen = held(["hlview", "gone.cu", "reduce.cu"], "textual", "wrapped").send("q")
    assert (*outcome(screen), screen.output.count(b"gone.cu: No such file")) == (1, True, False, 1)


def test_ctrl_c_while_the_cache_is_saved(terminal, write, folder):
    hook = 'lambda event, details: event == "os.rename" and "start-up" in details[0] and signal.raise_signal(2)'
    write("gate/sitecustomize.py", f"import signal, sys\nsys.addaudithook({hook})")
    screen = terminal("hlview -P blur.cl", PYTHONPATH=str(folder / "gate"), XDG_CACHE_HOME=str(folder / "new"))
    assert outcome(screen) == (0, True, False)
    assert [path for path in (folder / "new" / "hlview").iterdir() if "." not in path.name]


def test_an_ignored_sigint_stays_ignored(held, write):
    screen = held("trap '' INT; exec hlview --help", "typer", "passed_on")
    screen.process.send_signal(signal.SIGINT)
    write("open", "")
    assert outcome(screen) == (0, True, False)


@pytest.mark.parametrize("after", ["s", "/", "o", "v", "ls -l\r"])
def test_keys_after_q_do_nothing(terminal, after):
    screen = terminal("hlview reduce.cu", EDITOR="touch edited").send("43g").until("host main").send("q" + after)
    assert (*outcome(screen), os.path.exists("edited")) == (0, True, False, False)


@pytest.mark.parametrize("arguments", ["reduce.cu:30 blur.cl:5", ".", "-i -k main reduce.cu"])
def test_a_signal_that_textual_takes_up_as_it_starts(held, arguments):
    screen = held(["hlview", *arguments.split()], "textual", "swallowed")
    screen.process.terminate()
    assert outcome(screen) == (128 + signal.SIGTERM, True, False)


@pytest.mark.parametrize("call", ["hide_typing", "restore"])
def test_ctrl_c_while_the_terminal_is_asked_for_its_background(terminal, call):
    program = f"""if True:
        import signal
        from hlview.__main__ import main
        from hlview.base.terminal import Modes
        def interrupted(modes, usual=Modes.{call}):
            if usual.__name__ == "hide_typing":
                usual(modes)
            signal.raise_signal(signal.SIGINT)
            usual(modes)
        Modes.{call} = interrupted
        main()"""
    assert outcome(terminal(["python", "-c", program, "-P", "blur.cl"])) == (128 + signal.SIGINT, True, False)
