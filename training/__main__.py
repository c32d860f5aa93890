"""Makes the bundled network from nothing. Run it again after an interruption, and it goes on. See docs/training.md."""

import argparse
import json
import os
from pathlib import Path

import numpy as np
import torch
from torch import Tensor
from torch.nn.functional import normalize

from .clips import embed_clips
from .corpus import Corpus
from .crops import Cropper
from .export import export, export_judge, write_judge_probe, write_probe
from .pairs import Pairs
from .prepare import prepare
from .train import STUDENT, TIMBRE, start_student, train_detector, train_judge, train_student, train_timbre
from .whitening import band_limited_copies, fit_whitening


def main() -> None:
    parser = argparse.ArgumentParser("python -m training", description=__doc__)
    parser.add_argument("--shared", type=Path, default=Path("../shared"), help="has corpora/ and models/xvector.onnx")
    parser.add_argument("--clones", type=Path, required=True, help="has the speech repositories, each as OWNER+NAME")
    parser.add_argument("--music", type=Path, required=True, help="a folder of instrumental music")
    parser.add_argument(
        "--work", type=Path, default=Path(".cache/training"), help="for 7 GB of frames, and checkpoints"
    )
    parser.add_argument("--hint-steps", type=int, default=6500)
    parser.add_argument("--head-steps", type=int, default=500)
    parser.add_argument("--joint-steps", type=int, default=12000)
    parser.add_argument("--detector-steps", type=int, default=15000)
    parser.add_argument("--timbre-steps", type=int, default=13000)
    parser.add_argument("--judge-steps", type=int, default=8000)
    options = parser.parse_args()

    prepare(options.shared, options.clones, options.music, options.work, os.cpu_count() or 1)
    torch.set_flush_denormal(True)
    corpus = Corpus(options.work)
    timbre = train_timbre(corpus, options.timbre_steps, options.work / "timbre.pt")
    student, hints = start_student(
        corpus, options.shared / "models/xvector.onnx", options.hint_steps, options.work / "hints.pt"
    )
    train_student(student, hints, corpus, options.head_steps, options.work / "head.pt", frozen=True)
    train_student(student, hints, corpus, options.joint_steps, options.work / "joint.pt", frozen=False)
    train_detector(student, corpus, options.detector_steps, options.work / "detector.pt")
    cropper = Cropper(corpus, np.random.default_rng(0))
    copies = band_limited_copies(options.shared / "corpora/train")
    sources = Pairs(cropper, STUDENT), Pairs(cropper, TIMBRE)
    whitenings = fit_whitening(student, sources[0], copies), fit_whitening(timbre, sources[1], copies)

    def embed(frames: Tensor) -> Tensor:
        voices, timbres = whitenings[0](student(frames - frames.mean(1, keepdim=True))), whitenings[1](timbre(frames))
        return torch.cat([normalize(voices), normalize(timbres)], 1)

    clips = embed_clips(corpus, embed)
    judge = train_judge(clips, options.judge_steps, options.work / "judge.pt")

    card_file = Path("models/neural.json")
    card = json.loads(card_file.read_text())
    card["id"] = export(student, timbre, whitenings, sources, card_file.parent / card["file"])
    card_file.write_text(json.dumps(card, indent=2) + "\n")
    write_probe(student, timbre, whitenings, Path("test/support/float-network.json"))
    export_judge(judge, card_file.parent / card["calibration"]["judge"])
    write_judge_probe(judge, clips.vectors.shape[2], Path("test/support/float-judge.json"))


if __name__ == "__main__":
    main()
