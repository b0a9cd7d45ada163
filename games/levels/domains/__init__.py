"""What a level is in each domain: its tiles, the rules of play, and how it is measured."""
