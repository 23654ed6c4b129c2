"""Holds each number against its tie, and decides its outcome."""
