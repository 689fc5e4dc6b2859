"""Builds what users download. scripts/release runs it."""
