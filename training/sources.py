"""The training audio: which files, whose voice, and their samples."""

import csv
import io
import re
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

import numpy as np
import soundfile
import soxr

from .features import RATE, Floats

HELD_OUT = re.compile(r"^hsb/")
"""Upper Sorbian is the source of the evaluation set `prolific`."""


@dataclass(frozen=True)
class Source:
    corpus: str
    speaker: str
    """Empty where it is not known."""
    path: str
    """A file, or `REVISION:PATH` in `repository`."""
    repository: Path | None = None


def _git(repository: Path, *words: str) -> bytes:
    return subprocess.run(["git", "-C", repository, *words], capture_output=True, check=False).stdout


def family_of(corpus: str) -> str:
    """The corpora that people recorded at home are one family."""
    name = corpus.lower()
    return "crowd" if name.startswith(("common", "picovoice", "alphanumeric")) else name


def content(source: Source) -> bytes:
    return _git(source.repository, "show", source.path) if source.repository else Path(source.path).read_bytes()


def load(source: Source, seconds: float) -> Floats:
    """The first seconds, in mono at 16 kHz. A file that cannot be decoded gives none."""
    try:
        with soundfile.SoundFile(io.BytesIO(content(source))) as file:
            samples = file.read(int(seconds * file.samplerate), dtype="float32", always_2d=True)
            return np.asarray(soxr.resample(samples.mean(1), file.samplerate, RATE))
    except soundfile.LibsndfileError:
        return np.zeros(0, np.float32)


def _speakers(repository: Path, revision: str, paths: list[str], rule: str) -> dict[str, str]:
    """From a file's name without its folder, or from its path, to its speaker."""
    kind, _, pattern = rule.split(" ")[0].partition(":")
    if kind == "regex":
        return {path: match[1] for path in paths if (match := re.search(pattern, path))}
    tables = [_git(repository, "show", f"{revision}:{path}") for path in paths if pattern and re.search(pattern, path)]
    rows = (row for table in tables for row in csv.DictReader(io.StringIO(table.decode()), delimiter="\t", quoting=3))
    return {row["path"]: row["client_id"] for row in rows if row.get("path") and row.get("client_id")}


def _is_evaluated(repo: str, path: str, speaker: str) -> bool:
    in_crowd = repo == "korliu/whisper" and speaker != ""
    in_acted = repo == "sirenm/Master" and int(speaker or 0) % 3 == 0
    return in_crowd or in_acted or HELD_OUT.search(path) is not None


def listed(table: Path, clones: Path) -> Iterator[Source]:
    """The files of `more-speech.tsv` whose repository is under `clones`, as `OWNER+NAME`."""
    for row in csv.DictReader(table.read_text().splitlines(), delimiter="\t"):
        repository = clones / row["repo"].replace("/", "+")
        if not repository.exists():
            continue
        paths = _git(repository, "ls-tree", "-rz", "--name-only", row["rev"]).decode().split("\0")
        speakers = _speakers(repository, row["rev"], paths, row["speaker"])
        for path in filter(re.compile(row["regex"]).search, paths):
            speaker = speakers.get(path, speakers.get(Path(path).name, ""))
            if not _is_evaluated(row["repo"], path, speaker):
                yield Source(row["corpus"], speaker, f"{row['rev']}:{path}", repository)


def labelled(folder: Path) -> list[Source]:
    """A set with a `labels.csv`."""
    rows = csv.DictReader((folder / "labels.csv").read_text().splitlines())
    return [Source(row.get("corpus", folder.name), row["speaker"], str(folder / row["path"])) for row in rows]


def music(folder: Path) -> list[Source]:
    files = sorted(path for path in folder.rglob("*") if path.suffix in {".ogg", ".opus", ".wav", ".mp3", ".flac"})
    return [Source("music", "", str(path)) for path in files]
