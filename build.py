"""Builds the site in this folder. `python build.py --help` lists the other commands."""

from pathlib import Path

from pinpress import main

if __name__ == "__main__":
    raise SystemExit(main(site=Path(__file__).parent))
