from searchgov.cli import main

main()
