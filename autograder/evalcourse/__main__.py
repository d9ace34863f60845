import sys

from evalcourse.cli import main

sys.exit(main())
