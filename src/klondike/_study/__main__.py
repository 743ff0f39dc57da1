from klondike._io.processes import start_lean

start_lean()  # before the imports, which gain the most from it

from klondike._study.steps import main  # noqa: E402

main()
