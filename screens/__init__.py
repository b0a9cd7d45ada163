"""Screens and panes. They show the runner's events and send it commands."""
