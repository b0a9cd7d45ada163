"""Strategies in plain words, read into edits of the playbook."""
