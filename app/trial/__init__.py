"""Trials and cases: playing on from a stored turn, many times over."""
