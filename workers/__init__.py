"""The processes: RQ jobs, the clock, their supervision and the command line."""
