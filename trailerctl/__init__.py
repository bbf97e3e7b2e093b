"""Turn a film into a trailer."""
