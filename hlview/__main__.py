"""The entry point."""

import gc
import sys

from hlview.errors import HlviewError


def main() -> None:
    sys.exit(_run(sys.argv[1:]))


def _run(arguments: list[str]) -> int:
    # Printing makes no cycles, and collecting would walk every list of words again and again.
    gc.disable()
    from hlview.output import OutputError, complain

    try:
        return _dispatch(arguments)
    except HlviewError as error:
        complain(str(error))
        return error.status
    except OutputError as error:
        if error.args:
            complain(str(error))
        return int(bool(error.args))
    except MemoryError:
        complain("out of memory")
        return 1
    except KeyboardInterrupt:
        return 130


def _dispatch(arguments: list[str]) -> int:
    import os

    # Importing Typer takes longer than showing a small file, and is only needed for options.
    if "_HLVIEW_COMPLETE" in os.environ or any(argument.startswith("-") and argument != "-" for argument in arguments):
        from hlview.cli import run

        return run(arguments)
    from hlview.config import load_settings
    from hlview.viewer import view

    return view(arguments, load_settings())


if __name__ == "__main__":
    main()
