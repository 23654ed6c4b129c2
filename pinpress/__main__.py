"""`python -m pinpress`."""

from pinpress import main

raise SystemExit(main())
