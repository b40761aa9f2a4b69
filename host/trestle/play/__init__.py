"""Live tables: seats and access, and inputs taken in order, committed and shown."""
