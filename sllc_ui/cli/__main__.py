from sllc_ui.cli import main

main()
