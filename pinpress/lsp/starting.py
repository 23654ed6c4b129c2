"""Starts the server on standard input and output, which nothing else may then touch."""

import gc
import logging
import os
import sys
from importlib.util import find_spec
from typing import NoReturn

from pinpress.model.problems import UsageError


def start() -> NoReturn:
    if not find_spec("pygls"):
        raise UsageError(
            "the language server needs the extra `lsp`; install it from your clone of pinpress"
            ' with: pip install "PATH/TO/pinpress[lsp]"'
        )
    # What a library or a child process prints goes to the editor's log instead.
    incoming, outgoing = open(os.dup(0), "rb"), open(os.dup(1), "wb")  # noqa: SIM115
    os.dup2(os.open(os.devnull, os.O_RDONLY), 0)
    os.dup2(2, 1)
    from pinpress.lsp.handlers import server

    logging.getLogger("pygls").setLevel(logging.ERROR)  # it warns of each late cancellation
    gc.freeze()  # so that no keystroke waits for a search for cycles among the modules
    server.start_io(incoming, outgoing)
    sys.stdout.flush()
    # A thread may still be waiting for a lock or a script. Scripts end with this process.
    os._exit(0 if server.was_shut_down else 1)
