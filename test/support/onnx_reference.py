"""A WeSpeaker model on Kaldi's filterbanks. Usage: MODEL.onnx OUT.json CLIP.f32... (raw floats at 16 kHz)"""
import json
import os
import sys

os.environ["ORT_DISABLE_TELEMETRY"] = "1"

import kaldi_native_fbank as knf
import numpy as np
import onnxruntime

model, output, *clips = sys.argv[1:]
settings = onnxruntime.SessionOptions()
settings.intra_op_num_threads = 1
session = onnxruntime.InferenceSession(model, settings)
options = knf.FbankOptions()
options.frame_opts.dither = 0
options.frame_opts.window_type = "hamming"
options.mel_opts.num_bins = 80


def embed(path):
    fbank = knf.OnlineFbank(options)
    fbank.accept_waveform(16000, (32768 * np.fromfile(path, np.float32)).tolist())
    fbank.input_finished()
    frames = np.array([fbank.get_frame(i) for i in range(fbank.num_frames_ready)])
    return session.run(["embs"], {"feats": (frames - frames.mean(0))[None]})[0][0].tolist()


with open(output, "w") as file:
    json.dump([embed(path) for path in clips], file)
