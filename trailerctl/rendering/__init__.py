"""Cut to files: picture, sound and cards."""
