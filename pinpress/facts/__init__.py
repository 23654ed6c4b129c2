"""Printed text, tables, variables, code and result files become facts."""
