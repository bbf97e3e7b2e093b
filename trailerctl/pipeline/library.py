"""Finding the titles in a library's folders, and the trailers that they already have. No film is opened."""

import os
from collections import defaultdict
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Literal

from trailerctl.pipeline import naming

DISC = "a disc image or folder, which cannot be read: remux its main title to MKV"


@dataclass(frozen=True)
class Version:
    """One copy of a title: a file, or its parts in order."""

    name: str
    parts: tuple[Path, ...]


@dataclass(frozen=True)
class Title:
    folder: Path
    key: str
    versions: tuple[Version, ...]
    trailers: tuple[Path, ...] = ()
    strays: tuple[Path, ...] = ()  # trailers that a server lists for it, but that are named after something else

    @property
    def best(self) -> Version:
        if len(self.versions) == 1:
            return self.versions[0]
        return max(self.versions, key=lambda each: (naming.suitability(each.name), sum(map(_size, each.parts))))


@dataclass(frozen=True)
class Passed:
    """Something that is no title."""

    path: Path
    status: Literal["skipped", "unreadable", "failed"]
    reason: str


@dataclass
class _Shelf:
    """What one folder holds."""

    titles: list[Title] = field(default_factory=list)
    passed: list[Passed] = field(default_factory=list)
    trailers: list[Path] = field(default_factory=list)
    folders: list[Path] = field(default_factory=list)  # that may hold more titles


def find_titles(paths: Iterable[Path]) -> Iterator[Title | Passed]:
    """Each title once, however many paths lead to it. A file stands for its title, and a folder for all below it."""
    visited: set[Path] = set()
    named: dict[Path, set[Path]] = defaultdict(set)
    for path in paths:
        if path.suffix.lower() in naming.DISC_IMAGES or path.name.lower() in naming.DISC_FOLDERS:
            yield Passed(path, "unreadable", DISC)
        elif os.path.isdir(path):  # noqa: PTH112 - unlike Path's, it does not raise for a forbidden place
            yield from _walk(path, visited)
        elif os.path.lexists(path):
            named[path.parent.parent if _is_part(path.parent) else path.parent].add(path)
        else:
            yield Passed(path, "failed", "no such file or folder")
    for folder, files in named.items():
        if folder.resolve() not in visited:
            yield from _named(folder, files)


def _walk(folder: Path, visited: set[Path], given: bool = True) -> Iterator[Title | Passed]:
    real = folder.resolve()
    if real in visited:  # links can form loops
        return
    visited.add(real)
    try:
        if not given and _is_hidden(folder):
            return
        shelf = _read(folder)
    except OSError as error:
        yield Passed(folder, "failed", f"the folder cannot be read: {error.strerror}")
        return
    yield from shelf.titles
    yield from shelf.passed
    for inner in shelf.folders:
        yield from _walk(inner, visited, given=False)


def _is_hidden(folder: Path) -> bool:
    """From Kodi or Jellyfin. An ignore file that is not empty holds patterns, which hide only some files."""
    ignore = folder / ".ignore"
    return (folder / ".nomedia").exists() or (ignore.is_file() and not ignore.read_bytes().strip())


def _named(folder: Path, files: set[Path]) -> Iterator[Title | Passed]:
    name = folder.name.lower()
    try:
        if name in naming.DISC_FOLDERS or folder.parent.name.lower() in naming.DISC_FOLDERS:
            yield Passed(folder, "unreadable", DISC)
            return
        if name in naming.EXTRA_FOLDERS or (name in naming.EXTRA_FOLDERS_OF_A_FILM and _is_one_film(folder.parent)):
            yield from (Passed(file, "skipped", "an extra") for file in sorted(files))
            return
        shelf = _read(folder)
    except OSError as error:
        yield Passed(folder, "failed", f"the folder cannot be read: {error.strerror}")
        return
    left = set(files)
    for title in shelf.titles:
        if versions := tuple(version for version in title.versions if files.intersection(version.parts)):
            left -= {part for version in versions for part in version.parts}
            yield replace(title, versions=versions)
    reasons = {passed.path: passed.reason for passed in shelf.passed} | dict.fromkeys(shelf.trailers, "a trailer")
    yield from (Passed(file, "skipped", reasons.get(file, "not named like a video")) for file in sorted(left))


def _is_one_film(folder: Path) -> bool:
    return len(_read(folder).titles) == 1


def _is_part(folder: Path) -> bool:
    """Whether it is a folder such as CD1, whose files belong to the folder above."""
    part = naming.part_of(folder.name)
    return part is not None and not part[0]


def _listing(folder: Path) -> tuple[list[Path], list[Path]]:
    """A folder's visible files and folders."""
    with os.scandir(folder) as entries:
        found = sorted((entry.name, entry.is_dir()) for entry in entries if not entry.name.startswith("."))
    return [folder / name for name, inner in found if not inner], [folder / name for name, inner in found if inner]


def _videos(files: Iterable[Path]) -> list[Path]:
    return [file for file in files if file.suffix.lower() in naming.VIDEOS]


def _read(folder: Path) -> _Shelf:
    files, folders = _listing(folder)
    discs = [path for path in files + folders if path.suffix.lower() in naming.DISC_IMAGES]
    discs += [path for path in folders if path.name.lower() in naming.DISC_FOLDERS]
    if any(file.name.lower() == "video_ts.ifo" for file in files):  # a DVD's files without their folder
        discs, files = [*discs, folder], [file for file in files if file.suffix.lower() != ".vob"]
    shelf = _Shelf(passed=[Passed(disc, "unreadable", DISC) for disc in discs])
    videos = _videos(files) + [file for inner in filter(_is_part, folders) for file in _videos(_listing(inner)[0])]
    keys = {naming.title_key(video.stem) for video in videos}
    films, trailers = [], {}
    for video in videos:
        if (subject := naming.trailer_of(video.stem, keys)) is not None:
            trailers[video] = subject
        elif reason := naming.not_a_film(video.stem, folder.name):
            shelf.passed.append(Passed(video, "skipped", reason))
        else:
            films.append(video)
    versions = defaultdict(list)
    for version in _stacked(films, folder):
        versions[naming.title_key(version.name, folder.name)].append(version)
    for inner in folders:
        name = inner.name.lower()
        if name in naming.TRAILER_FOLDERS:
            for video in _videos(_listing(inner)[0]):
                trailers[video] = naming.trailer_of(video.stem, keys) or video.stem
        extras = name in naming.EXTRA_FOLDERS or (name in naming.EXTRA_FOLDERS_OF_A_FILM and len(versions) == 1)
        if not (extras or name in naming.SYSTEM_FOLDERS or inner in discs or _is_part(inner)):
            shelf.folders.append(inner)
    owned = defaultdict(list)
    for trailer, subject in trailers.items():
        owned[_owner(subject, folder, set(versions))].append(trailer)
    strays = tuple(owned[None]) if len(versions) == 1 else ()
    shelf.titles = [Title(folder, key, tuple(found), tuple(owned[key]), strays) for key, found in versions.items()]
    shelf.trailers = list(trailers)
    return shelf


def _stacked(films: list[Path], folder: Path) -> Iterator[Version]:
    """Parts are one film only if the first is there with another: "Dune Part 2" alone is a title."""
    stacks: dict[tuple[str, str], dict[int, Path]] = defaultdict(dict)
    for film in films:
        part = naming.part_of(film.stem if film.parent == folder else film.parent.name)
        if not part or stacks[part[0] or folder.name, film.suffix].setdefault(part[1], film) != film:
            yield Version(film.stem, (film,))
    for (name, _), parts in stacks.items():
        if 1 in parts and len(parts) > 1:
            yield Version(name, tuple(parts[number] for number in sorted(parts)))
        else:
            yield from (Version(film.stem, (film,)) for film in parts.values())


def _owner(subject: str, folder: Path, keys: set[str]) -> str | None:
    """The title that a trailer is named after."""
    unstacked = (naming.part_of(subject) or (subject,))[0]
    for name in (subject, unstacked):
        if (key := naming.title_key(name, folder.name)) in keys:
            return key
    return next(iter(keys)) if len(keys) == 1 and subject.lower() in ("", "movie", "trailer") else None


def _size(path: Path) -> int:
    return path.stat().st_size if path.exists() else 0
