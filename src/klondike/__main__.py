import sys

# `python -m` puts the working folder first, where a file such as random.py would replace Python's.
if not sys.flags.safe_path:
    del sys.path[0]

from klondike._cli.app import main

if __name__ == "__main__":  # a worker of the card table imports this file too
    main()
