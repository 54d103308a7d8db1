"""The drawing behind ``tracker.render.chart``."""
