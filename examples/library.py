"""Give every film of a Jellyfin or Plex library a trailer, fifty a night.

    python examples/library.py /media/Movies

Each trailer goes beside its film, under a name that both servers list. Films that have one are skipped.
"""

import sys

import trailerctl

options = trailerctl.Options(spoilers="none", height=720)
results = trailerctl.batch(sys.argv[1:], options, limit=50, refresh=True)

for result in results:
    if result.status != "skipped":
        print(f"{result.status}: {result.film.name} {result.reason}")
sys.exit(any(result.status == "failed" for result in results))
