"""The Game protocol and the games. No model, no screen, no database."""
