"""Rows as text. Nothing here prints, and whatever a source wrote comes out as plain text."""
