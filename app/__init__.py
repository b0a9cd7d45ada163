"""The command line, settings, first-run set-up and the Textual application."""
