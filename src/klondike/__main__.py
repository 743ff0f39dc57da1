import sys

# `python -m` puts the working folder first, where a file such as random.py would replace Python's.
if not sys.flags.safe_path:
    sys.path.append(sys.path.pop(0))

from klondike._cli.app import main

main()
