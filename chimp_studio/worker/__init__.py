"""Runs jobs in other processes. On each channel only the latest is answered."""
