"""`kibitz tune`: edits of a playbook, tried on the bench."""
