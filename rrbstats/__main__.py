"""`python -m rrbstats`."""

from rrbstats.cli import main

if __name__ == "__main__":
    main(prog_name="rrbstats")
