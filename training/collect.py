"""Copies the clips of the well-known training speakers into one labelled folder, for `npm run examples:scorer`."""

import argparse
import csv
import re
from collections import Counter
from pathlib import Path

from . import sources

FEWEST_CLIPS = 8


def main() -> None:
    parser = argparse.ArgumentParser("python -m training.collect", description=__doc__)
    parser.add_argument("clones", type=Path, help="has the speech repositories, each as OWNER+NAME")
    parser.add_argument("folder", type=Path)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has corpora/more-speech.tsv")
    options = parser.parse_args()

    listed = sources.listed(options.shared / "corpora/more-speech.tsv", options.clones)
    # English Common Voice may have speakers of the evaluation set `crowd`.
    clips = [source for source in listed if source.speaker and "common_voice_en_" not in source.path]
    counts = Counter((source.corpus, source.speaker) for source in clips)
    (options.folder / "audio").mkdir(parents=True, exist_ok=True)
    with (options.folder / "labels.csv").open("w", newline="") as file:
        table = csv.writer(file)
        table.writerow(["path", "speaker", "session", "corpus"])
        for number, source in enumerate(clips):
            if counts[source.corpus, source.speaker] < FEWEST_CLIPS:
                continue
            path, corpus = f"audio/{number}{Path(source.path).suffix}", sources.family_of(source.corpus)
            (options.folder / path).write_bytes(sources.content(source))
            chapter = re.search(r"-(\d+)-\d+\.flac$", source.path)
            table.writerow([path, f"{corpus}/{source.speaker}", chapter[1] if chapter else "", corpus])


if __name__ == "__main__":
    main()
