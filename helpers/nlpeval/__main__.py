import sys

from nlpeval.cli import main

sys.exit(main())
