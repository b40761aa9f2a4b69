"""Nodes, dice and scales: adoption, intake, clocks, calibration and health."""
