"""Dialogs: questions, downloads, errors and help."""
