from catlab.cli import main

main()
