"""`python -m digitpad_gui`: the same as `digitpad-gui`."""

import sys

from digitpad_gui.app import main

sys.exit(main())
