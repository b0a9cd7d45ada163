import sys

from kibitz.app.cli import main

sys.exit(main())
