"""`plan`: from a film or its Analysis to a Cut."""

from collections.abc import Callable, Collection, Sequence
from dataclasses import replace as changed
from itertools import pairwise
from os import PathLike

from msgspec.structs import replace

from trailerctl.analysis.record import Analysis
from trailerctl.analysis.subjects import find_subject
from trailerctl.files import user_path
from trailerctl.media.film import Span
from trailerctl.options import Options
from trailerctl.pipeline.analyzing import analyze
from trailerctl.pipeline.editing import Editor
from trailerctl.pipeline.music import load_music
from trailerctl.pipeline.titles import title_of
from trailerctl.pipeline.whole_shots import paper_clips
from trailerctl.planning.assemble import Edit, mix_of
from trailerctl.planning.bed import MusicFile, bed_from_file, bed_from_film
from trailerctl.planning.criteria import criteria_of
from trailerctl.planning.cut import Clip, Cut, Finish, timed
from trailerctl.planning.flows import flow_of
from trailerctl.planning.moments import find_moments
from trailerctl.progress import log
from trailerctl.settings import changed_values

FilmOrAnalysis = str | PathLike[str] | Analysis
Chooser = Callable[[Editor], Sequence[int]]
"""Asks a person for the moments with which the trailer opens."""


def plan(film: FilmOrAnalysis, options: Options | None = None, choose: Chooser | None = None) -> Cut:
    """Choose a trailer's clips. The same film, options and seed always give the same cut."""
    return proposals(film, 1, options, choose)[0]


def proposals(
    film: FilmOrAnalysis, count: int, options: Options | None = None, choose: Chooser | None = None
) -> list[Cut]:
    """Several different cuts. The first is the one that `plan` gives, and each later one shuns the shots before it."""
    options = options or Options()
    flow_of(options.flow), criteria_of(options)  # a mistake should stop the run before the analysis, not after
    music = None if options.music in ("film", "none") else load_music(user_path(options.music), options.music_start)
    analysis = film if isinstance(film, Analysis) else analyze(film, options)
    allowed = None
    if options.book and options.through_chapter:
        from trailerctl.pipeline.alignment import through_chapter

        allowed = through_chapter(analysis, options.book, options.through_chapter, options.device)
    cuts: list[Cut] = []
    for number in range(count):
        these = changed(options, seed=options.seed + number)
        if options.style == "paper":
            cut = Cut(
                film=analysis.film.path, clips=tuple(paper_clips(analysis, these, allowed)), budget=options.duration
            )
        else:
            proposed = {clip.shot or 0 for earlier in cuts for clip in earlier.clips}
            cut = _edited(analysis, these, allowed, music, proposed, choose)
        cuts.append(_finished(timed(cut), analysis, these))
    return cuts


def _edited(
    analysis: Analysis,
    options: Options,
    allowed: Sequence[Span] | None,
    music: MusicFile | None,
    avoid: Collection[int],
    choose: Chooser | None,
) -> Cut:
    title = title_of(analysis.film) if options.title is None else options.title
    editor = Editor(analysis, find_moments(analysis, options, allowed), options, title, avoid)
    outline = editor.outline()
    edit = editor.edit(music.beats if music else None, choose(editor) if choose else ())
    cards = tuple(replace(card, image=card.image and str(user_path(card.image).absolute())) for card in edit.cards)
    clips = edit.clips if options.aspect == "source" else _framed(analysis, edit, options.device)
    cut = timed(Cut(film=analysis.film.path, clips=tuple(clips), cards=cards, budget=outline.budget))
    bed = bed_from_file(music, cut.duration) if music else ()
    if options.music == "film" and analysis.film.audio:
        bed = bed_from_film(analysis, outline.flow, cut.duration, [cut.clips[first].at for first in edit.act_starts])
        if not bed:
            log.info("Music: the soundtrack has no usable passage without voices, so the clips keep their own sound")
    return replace(
        cut, music=bed, clips=tuple(replace(clip, mix=mix_of(analysis, clip, bool(bed))) for clip in cut.clips)
    )


def _framed(analysis: Analysis, edit: Edit, device: str) -> list[Clip]:
    """The clips, with each of their shots centred on what DINOv2 sees in the very frames that are shown."""
    clips = []
    for item, clip in zip(edit.shown, edit.clips, strict=True):
        spans = pairwise([*(start for start, _ in clip.focus), clip.end])
        focus = tuple((span[0], find_subject(analysis, item.moment.window, span, device)) for span in spans)
        clips.append(replace(clip, focus=focus))
    return clips


def finish_of(options: Options) -> Finish:
    font = str(options.font.absolute()) if options.font else None
    return Finish(
        aspect=options.aspect,
        height=options.height,
        quality=options.quality,
        captions=options.captions,
        loudness=options.loudness,
        font=font,
    )


def _finished(cut: Cut, analysis: Analysis, options: Options) -> Cut:
    if cut.budget and cut.budget - cut.duration > 1:
        log.warning(
            "The trailer is %.1f s, short of its %g s: the film has no more shots that the rules allow",
            cut.duration,
            cut.budget,
        )
    if cut.budget and cut.duration - cut.budget > 1:
        log.warning("The trailer is %.1f s, over its %g s, because of its pins", cut.duration, cut.budget)
    if options.shots and len(cut.clips) < options.shots:
        log.warning(
            "The trailer has %d clips, not %d: the walk has no more that the rules allow", len(cut.clips), options.shots
        )
    clips = cut.clips
    if options.book or options.screenplay or options.synopsis:
        from trailerctl.pipeline.alignment import describe

        spans = [(clip.start, clip.end) for clip in clips]
        passages = describe(
            analysis,
            spans,
            screenplay=options.screenplay,
            book=options.book,
            synopsis=options.synopsis,
            device=options.device,
        )
        clips = tuple(
            replace(clip, description=text) if text else clip for clip, text in zip(clips, passages, strict=True)
        )
    film = analysis.film
    return replace(
        cut,
        clips=clips,
        fingerprint=film.fingerprint,
        audio_track=film.audio.number if film.audio else None,
        area=analysis.area,
        finish=finish_of(options),
        settings=changed_values(options),
    )
