"""Where data comes from: one module a feed, and one HTTP client."""
