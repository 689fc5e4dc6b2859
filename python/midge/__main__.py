from _midge_command import main

main()
