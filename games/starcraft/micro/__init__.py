"""What single units do in a fight. The bot and the arena's highest levels both play by it."""
