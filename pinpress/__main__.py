"""`python -m pinpress`."""

from pinpress.cli import main

raise SystemExit(main())
