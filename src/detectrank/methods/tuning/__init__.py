"""Datasets of tools to each one's best setting for an objective."""
