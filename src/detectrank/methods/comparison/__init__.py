"""Datasets of tools to their figures and rankings."""
