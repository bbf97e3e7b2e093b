import pytest

from trailerctl.pipeline.titles import clean_title


@pytest.mark.parametrize(
    ("name", "title"),
    [
        ("The.Third.Man.1949.1080p.BluRay.x264-GROUP", "The Third Man"),
        ("Blade Runner 2049 (2017) {edition-Final} [2160p]", "Blade Runner 2049"),
        ("Blade Runner 2049", "Blade Runner 2049"),
        ("2001.A.Space.Odyssey.1968", "2001 A Space Odyssey"),
        ("1917", "1917"),
        ("tears-of-steel", "Tears of Steel"),
        ("[Group] 千と千尋の神隠し [1080p]", "千と千尋の神隠し"),
        ("Spider-Man_cd1", "Spider-Man"),
        ("Dr. No", "Dr. No"),
    ],
)
def test_clean_title(name, title):
    assert clean_title(name) == title
