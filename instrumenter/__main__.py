from instrumenter.cli import main

main()
