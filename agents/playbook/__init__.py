"""Playbooks: tactics as states, the transitions between them, and variables."""
