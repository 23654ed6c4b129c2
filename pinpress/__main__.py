"""`python -m pinpress`."""

from pinpress.commands.cli import main

raise SystemExit(main())
