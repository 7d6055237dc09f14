from wordhood.cli.main import main

main()
