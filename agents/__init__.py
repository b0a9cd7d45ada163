"""Everything that decides: the runner, models, playbooks, memory and the agents."""
