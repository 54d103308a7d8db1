"""Tables, CSV, JSON and charts. Calculates nothing."""
