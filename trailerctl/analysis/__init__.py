"""Film to Analysis: shots, features, story bounds, refinement and the cache."""
