"""Starts the native program that lies in this package."""

import os
import sys
from importlib.util import find_spec
from pathlib import Path


def main() -> None:
    # The program uses pyarrow's libraries, wherever pip put them. Importing pyarrow would be slow.
    pyarrow = find_spec("pyarrow")
    if pyarrow is None or not pyarrow.submodule_search_locations:
        print("error: Assay needs pyarrow; install assay-ml again with pip.", file=sys.stderr)
        sys.exit(2)
    folders = [*pyarrow.submodule_search_locations, os.environ.get("LD_LIBRARY_PATH", "")]
    environment = {**os.environ, "LD_LIBRARY_PATH": os.pathsep.join(filter(None, folders))}
    program = Path(__file__).parent / "bin" / "assay"
    os.execve(program, ["assay", *sys.argv[1:]], environment)


if __name__ == "__main__":
    main()
