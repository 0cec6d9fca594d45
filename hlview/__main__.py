"""The entry point."""

import gc
import os
import sys

from hlview.base import cache
from hlview.errors import HlviewError


def main() -> None:
    status = _run(sys.argv[1:])
    cache.save()
    for stream in filter(None, (sys.stdout, sys.stderr)):
        stream.flush()
    os._exit(status)  # Taking the interpreter apart would be a tenth of a short run.


def _run(arguments: list[str]) -> int:
    # Printing makes few cycles, and collecting would walk every list of words again and again.
    gc.disable()
    from hlview.base.output import OutputError, complain
    from hlview.cli.options import run

    try:
        return run(arguments)
    except HlviewError as error:
        complain(str(error))
        return error.status
    except OutputError as error:
        if error.args:
            complain(str(error))
        return int(bool(error.args))
    except OSError as error:
        complain(f"{error.filename}: {error.strerror}" if error.filename else str(error.strerror))
        return 1
    except MemoryError:
        complain("out of memory")
        return 1
    except KeyboardInterrupt:
        return 130


if __name__ == "__main__":
    main()
