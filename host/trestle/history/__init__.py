"""Finished games: results, records, replays and exports."""
