"""The match process: the bot that carries out orders, built on burnysc2."""
