"""Analysis to Cut: flows, criteria, the walk and trimming. Pure functions, no I/O."""
