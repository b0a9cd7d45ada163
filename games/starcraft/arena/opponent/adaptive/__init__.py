"""The opponent of levels 8 to 10, which picks its plan and its units by what it has scouted."""
