"""Train without the window: the same as `digitpad train`."""

import sys

from digitpad.cli import main

if __name__ == "__main__":
    sys.exit(main(["train", *sys.argv[1:]]))
