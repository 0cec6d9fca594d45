"""The entry point."""

import gc
import os
import sys


def main() -> None:
    if os.name != "posix":
        sys.exit("hlview: Windows is not supported; run it under WSL, or over ssh")
    # Printing makes few cycles, and collecting often would walk every list of words again and again.
    gc.set_threshold(100_000)
    from hlview.base.stored_code import use_stored_code

    status: int = use_stored_code("hlview.cli.run").run_as_process(sys.argv[1:])
    gc.freeze()  # Or leaving would walk every object once more.
    sys.exit(status)


if __name__ == "__main__":
    main()
