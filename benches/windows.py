"""Many windows for the benchmarks.

They are the post's 62 starter windows with a few blocks of their tracery changed, and one in ten is a taller copy of an earlier one.
Half have a style.
"""

import random
import re
from pathlib import Path

STARTER = [path.read_text() for path in sorted((Path(__file__).parent.parent / "data/starter").glob("*.toml"))]
STARTER = [text for text in STARTER if "post = false" not in text]


def changed(text, rng):
    head, layer, tail = text.split('"""')
    rows = [list(row) for row in layer.split()]
    for _ in range(6):
        rows[rng.randrange(1, 7)][rng.randrange(1, 6)] = rng.choice(".#JLF7")
    tail = re.sub("style = .*", "", tail) if rng.random() < 0.5 else tail
    return '"""'.join([head, "\n".join(["", *map("".join, rows), ""]), tail])


def write_windows(folder, count):
    """Into the dataset `many`. Returns the generator that drew them."""
    rng, texts = random.Random(count), []
    for number in range(count):
        is_copy = number % 10 == 9
        texts.append(re.sub("(.*\n)(#n+#)", r"\1\1\2", rng.choice(texts)) if is_copy else changed(rng.choice(STARTER), rng))
    (folder / "data/many").mkdir(parents=True)
    for number, text in enumerate(texts):
        (folder / f"data/many/window-{number:05}.toml").write_text(text)
    return rng
