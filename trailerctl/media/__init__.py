"""The only package that opens a film: probing, decoding, subtitles and running FFmpeg."""
