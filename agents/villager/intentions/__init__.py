"""Promises and notes: reading them, agreeing to them, and carrying them out."""
