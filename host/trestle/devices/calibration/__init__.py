"""The guided procedures that fit a rig to its cells and its alarms to its plate."""
