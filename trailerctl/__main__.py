from trailerctl.cli.app import main

main()
