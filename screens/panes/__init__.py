"""The panes of the play screen that serve every kind of game."""
