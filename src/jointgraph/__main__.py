import sys

from jointgraph.cli.main import main

sys.exit(main())
