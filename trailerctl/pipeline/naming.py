"""What a name means in a film library. The rules are those of Plex, Jellyfin and Kodi together."""

import re

VIDEOS = {
    *(".mkv", ".mp4", ".m4v", ".mov", ".avi", ".divx", ".webm", ".wmv", ".asf", ".flv", ".ogv", ".ogm", ".3gp"),
    *(".ts", ".m2ts", ".mts", ".mpg", ".mpeg", ".vob", ".mxf", ".dv", ".rm", ".rmvb", ".wtv"),
}
DISC_IMAGES = {".iso", ".img", ".nrg", ".dvdmedia"}
DISC_FOLDERS = {"video_ts", "bdmv", "hvdvd_ts"}
TRAILER_FOLDERS = {"trailers", "trailer"}
EXTRA_FOLDERS = {
    *TRAILER_FOLDERS,
    *("extras", "featurettes", "behind the scenes", "deleted scenes", "bonus", "bonus disc"),
    *("sample", "samples", "backdrops", "plex versions"),
}
EXTRA_FOLDERS_OF_A_FILM = {"shorts", "scenes", "clips", "interviews", "other"}  # elsewhere, these are shelves of films
SYSTEM_FOLDERS = {"@eadir", "#recycle", "#snapshot", "$recycle.bin", "lost+found", "system volume information"}

_TRAILER = re.compile(r"(?:^|[-._] ?)trailer[-._ ]?\d{0,2}$", re.IGNORECASE)
_SPACED_TRAILER = re.compile(r" trailer ?\d{0,2}$", re.IGNORECASE)
_SAMPLE = re.compile(r"^sample(?:$|[-._])|[-._ ]sample\d?$", re.IGNORECASE)
_EXTRA = re.compile(
    r"-(?:behindthescenes|deleted(?:scene)?|featurette|interview|scene|short|clip|extra|other|preview)\d?$",
    re.IGNORECASE,
)
_EPISODE = re.compile(
    r"(?<![^\W_])(?:s\d{1,4}[ ._-]?e\d{1,3}|\d{1,2}x\d\d(?![^\W_])(?![ ._(]+(?:19|20)\d\d))", re.IGNORECASE
)
_SEASON = re.compile(r"(?:season|series|staffel|saison|temporada|s)[ ._-]?\d{1,4}", re.IGNORECASE)
_PART = re.compile(
    r"(?:^|[ ._-]+|(?<=[])}]))[(\[]?(?:cd|dvd|dis[ck]|part|pt)[ ._-]*(\d{1,2}|[a-d])[)\]]?$", re.IGNORECASE
)
_YEAR = re.compile(r"\((?:19|20)\d\d\)")
_VERSION = re.compile(
    r"(?<=\w)\W*?[\[{]|(?<=\w)\W+(?:\d{3,4}[pi]|[48]k|uhd|hdr|3d|blu-?ray|b[dr]rip|dvd(?:rip)?|web-?(?:dl|rip)|hdtv"
    r"|remux|[xh]\.?26[45]|hevc|extended|theatrical|unrated|remastered|director'?s.cut)\b",
    re.IGNORECASE,
)
_STEREOSCOPIC = re.compile(r"(?<![^\W_])(?:3d|[hf]-?(?:sbs|tab|ou)|sbs|mvc)(?![^\W_])", re.IGNORECASE)


def trailer_of(stem: str, titles: set[str]) -> str | None:
    """If a file is a trailer, the name before that word. `titles` are the keys of the videos beside it."""
    if match := _TRAILER.search(stem):
        return stem[: match.start()]
    match = _SPACED_TRAILER.search(stem)  # "The Long, Long Trailer" is a film
    return stem[: match.start()] if match and title_key(stem[: match.start()]) in titles else None


def not_a_film(stem: str, folder: str) -> str | None:
    """What a video is instead of a film, if its name or its folder's says so."""
    if _SAMPLE.search(stem):
        return "a sample"
    if _EXTRA.search(stem):
        return "an extra"
    return "an episode" if _EPISODE.search(stem) or _SEASON.fullmatch(folder) else None


def part_of(name: str) -> tuple[str, int] | None:
    """The name without its ending such as "cd2", and the part's number."""
    match = _PART.search(name)
    if not match:
        return None
    return name[: match.start()], int(match[1]) if match[1].isdigit() else "abcd".index(match[1].lower()) + 1


def title_key(stem: str, folder: str = "") -> str:
    """Words that all versions of one title share, and that another title in the same folder does not."""
    name = stem.replace("_", " ")
    if year := _YEAR.search(name, 1):
        name = name[: year.end()]
    elif folder and stem.casefold().startswith(f"{folder.casefold()} - "):
        name = folder
    else:
        name = _VERSION.split(name)[0]
    return " ".join(re.split(r"[ .()\[\]-]+", name.casefold())).strip()


def suitability(stem: str) -> tuple[bool, bool]:
    """Orders a title's versions: flat before 3D, and then 1080p, which gives a full-size trailer for least work."""
    return not _STEREOSCOPIC.search(stem), "1080" in stem
