"""Opens voicesort's outputs with other programs' own loaders, and prints what they found as JSON."""
import json
import sys


def audiofolder(folder):
    from datasets import load_dataset

    return {
        part: [
            [row["speaker"], row["text"], round(row["audio"].get_all_samples().duration_seconds, 1)] for row in rows
        ]
        for part, rows in load_dataset("audiofolder", data_dir=folder).items()
    }


def kaldi(folder, rate, manifests):
    """Also saves the folder as lhotse's three manifests."""
    from lhotse import CutSet, load_kaldi_data_dir, validate_recordings_and_supervisions

    recordings, supervisions, _ = load_kaldi_data_dir(folder, int(rate))
    validate_recordings_and_supervisions(recordings, supervisions, read_data=True)
    cuts = CutSet.from_manifests(recordings, supervisions).trim_to_supervisions(keep_overlapping=False).to_eager()
    for name, manifest in {"recordings": recordings, "supervisions": supervisions, "cuts": cuts}.items():
        manifest.to_file(f"{manifests}/{name}.jsonl.gz")
    said = lambda cut: cut.supervisions[0]
    return [[said(cut).speaker, said(cut).text, round(cut.load_audio().shape[1] / int(rate), 1)] for cut in cuts]


def error_rates(result, reference, *collars):
    from pyannote.database.util import load_rttm
    from pyannote.metrics.diarization import DiarizationErrorRate

    found, metrics = load_rttm(result), [DiarizationErrorRate(collar=float(collar)) for collar in collars]
    for name, truth in load_rttm(reference).items():
        for metric in metrics:
            metric(truth, found[name])
    return [metric[:] for metric in metrics]


if __name__ == "__main__":
    print(json.dumps(globals()[sys.argv[1]](*sys.argv[2:])))
