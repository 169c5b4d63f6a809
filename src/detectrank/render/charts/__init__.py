"""Vega-Lite charts. Each is built only by the formats that draw it."""
