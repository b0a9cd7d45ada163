"""`kibitz doctor`: checks of the set-up, of a model and of StarCraft II."""
