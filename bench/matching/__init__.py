"""General perfect matching, through shared libraries."""
