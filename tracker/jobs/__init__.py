"""Work that changes the store or writes files: collecting, loading and the daily report."""
