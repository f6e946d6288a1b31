"""Downloading leaderboard pages."""
