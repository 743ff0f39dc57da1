from klondike.cli._app import main

main()
