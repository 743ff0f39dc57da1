import sys

# `python -m` puts the working folder first, where a file such as random.py would replace Python's.
if not sys.flags.safe_path:
    del sys.path[0]

from klondike._cli.app import main

main()
