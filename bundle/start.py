import sys

from playground.cli.launcher import main

sys.exit(main())
