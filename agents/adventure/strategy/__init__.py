"""Play by rule and by search, over many turns. No model is asked here."""
