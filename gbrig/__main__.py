from gbrig.cli import main

main(prog_name="gbrig")
