"""What a user would script without trailerctl. It runs no networks and chooses nothing: it is handed the cut.

python -m benchmarks.reference detect FILM
python -m benchmarks.reference render CUT.json OUTPUT WIDTH HEIGHT READERS
"""

import json
import sys
from pathlib import Path


def detect(film):
    import scenedetect

    print(len(scenedetect.detect(film, scenedetect.AdaptiveDetector())))


def render(cut_file, output, width, height, count):
    from moviepy import CompositeVideoClip, VideoFileClip, vfx

    cut, size = json.loads(Path(cut_file).read_text()), (int(width), int(height))
    # Two readers, scaled by FFmpeg, are MoviePy at its best. With the usual one, it seeks throughout a crossfade.
    readers = [VideoFileClip(cut["film"], target_resolution=size) for _ in range(int(count))]
    layers = []
    for number, clip in enumerate(cut["clips"]):
        fades = {"fade_in": vfx.FadeIn, "fade_out": vfx.FadeOut, "crossfade": vfx.CrossFadeIn}
        effects = [effect(clip[name]) for name, effect in fades.items() if clip.get(name)]
        shown = readers[number % len(readers)].subclipped(clip["start"], clip["end"])
        layers.append(shown.with_effects(effects).with_start(clip["at"]))
    video = CompositeVideoClip(layers, size, bg_color=(0, 0, 0)).with_duration(cut["duration"])
    video.write_videofile(
        output,
        codec="libx264",
        preset="veryfast",
        ffmpeg_params=["-crf", "21", "-pix_fmt", "yuv420p"],
        audio_codec="aac",
        temp_audiofile_path=str(Path(output).parent),
        logger=None,
    )


if __name__ == "__main__":
    {"detect": detect, "render": render}[sys.argv[1]](*sys.argv[2:])
