"""Pencil arithmetic: text becomes tokens, tokens become steps, and each step is worked again.

Prose is ambiguous, so every step is either sure or not. A sure step that fails is reported. One
that is not sure counts as worked if it holds, and is passed over in silence if it doesn't.
"""
