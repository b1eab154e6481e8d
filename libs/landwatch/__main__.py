from landwatch.cli import main

main(prog_name="landwatch")
