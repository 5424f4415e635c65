"""The entry point of both programs in a bundle. The executable's name decides which runs."""

import sys
from pathlib import Path

if Path(sys.argv[0]).stem.lower() == "nbfreq":
    from nbfreq_desktop.cli.main import main
else:
    from nbfreq_desktop.ui.app import main

sys.exit(main())
