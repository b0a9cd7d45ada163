"""Agents that play text adventures."""
