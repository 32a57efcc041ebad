import sys

from tftui.cli import main

sys.exit(main())
