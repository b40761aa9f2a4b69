"""The maker's tools: flashing a board, examining a kit and recording a rig."""
