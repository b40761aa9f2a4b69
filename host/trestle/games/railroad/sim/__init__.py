"""Virtual people who play Railroad Ink with virtual dice."""
