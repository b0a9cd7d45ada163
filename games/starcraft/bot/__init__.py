"""The match process: burnysc2, and the hands that carry out orders."""
