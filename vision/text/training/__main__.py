"""Trains the text reader. vision/text/FONTS.md lists the fonts that the shipped model learnt from."""

from pathlib import Path

import click
import numpy as np

from vision.text.language import WORDS_FILE
from vision.text.model import MODEL_FILE
from vision.text.training.faces import load_faces
from vision.text.training.network import train
from vision.text.training.samples import NEEDED
from vision.text.training.words import word_arrays

FOLDER = click.Path(exists=True, file_okay=False, path_type=Path)


@click.command()
@click.argument("fonts", nargs=-1, required=True, type=FOLDER)
@click.option("--scowl", type=FOLDER, default="/usr/share/dict/scowl", help="The word lists of Debian's scowl.")
@click.option(
    "--out", type=FOLDER, default=MODEL_FILE.parent, help="Where to write. By default, over the shipped model."
)
@click.option("--samples", type=click.IntRange(1000), default=1_500_000, show_default=True)
@click.option("--epochs", type=click.IntRange(1), default=8, show_default=True)
def main(fonts: tuple[Path, ...], scowl: Path, out: Path, samples: int, epochs: int) -> None:
    """Train the glyph classifier on every font in the FONTS folders, and make the word list."""
    faces = load_faces(fonts)
    if not any(face.inks.keys() >= set(NEEDED) for face in faces):
        raise click.UsageError("These folders have no font with both cases, digits and punctuation.")
    click.echo(f"{len(faces)} faces")
    np.savez_compressed(out / WORDS_FILE.name, allow_pickle=False, **word_arrays(scowl))
    np.savez_compressed(out / MODEL_FILE.name, allow_pickle=False, **train(faces, samples, epochs, click.echo))


if __name__ == "__main__":
    main()
