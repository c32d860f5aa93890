import { createHash } from 'node:crypto';
import { createReadStream } from 'node:fs';
import { readFile } from 'node:fs/promises';
import { dirname, resolve } from 'node:path';
import { isMainThread } from 'node:worker_threads';
import { messageOf, VoicesortError } from '../../errors.js';
import { readOnnxHeader } from '../../formats/onnx.js';
import type { Engine } from '../../runtime/engine.js';
import { SAMPLE_RATE } from '../../speech/settings.js';
import type { Embedder } from '../embedder.js';
import { modelError, type OnnxFile } from './network.js';
import { probeOnnx } from './probe.js';

/** The largest speaker networks are slower than real time on one core. */
const STALL_SECONDS = 600;

export async function loadOnnxEmbedder(engine: Engine, path: string): Promise<Embedder> {
  silenceTelemetry();
  const { id, ...file } = await identify(resolve(path)).catch((cause) => Promise.reject(modelError({ path }, cause)));
  const probed = await engine.run(probeOnnx, file);
  return {
    id,
    dimension: probed.dimension,
    shortest: probed.least / SAMPLE_RATE,
    calibration: {},
    extractor: { id: 'onnxExtractor', settings: { ...file, ...probed }, stallSeconds: STALL_SECONDS },
  };
}

/** ONNX Runtime reports its use to Microsoft unless the process's environment, which only this thread can set, says no. */
function silenceTelemetry(): void {
  if (isMainThread) process.env.ORT_DISABLE_TELEMETRY ??= '1';
  else if (process.env.ORT_DISABLE_TELEMETRY === undefined) {
    throw new VoicesortError(
      'to run an ONNX model from a worker thread, start the process with ORT_DISABLE_TELEMETRY=1',
    );
  }
}

async function identify(path: string): Promise<OnnxFile & { id: string }> {
  const bytes = await readFile(path);
  const { metadata, externalFiles } = await Promise.resolve(bytes)
    .then(readOnnxHeader)
    .catch((cause) => {
      const isPointer = bytes.toString('latin1', 0, 64).includes('git-lfs');
      throw new Error(
        isPointer ? 'it is a Git LFS pointer; run git lfs pull' : `it is not an ONNX file: ${messageOf(cause)}`,
      );
    });
  const hash = createHash('sha256').update(bytes);
  for (const name of externalFiles) {
    for await (const chunk of createReadStream(resolve(dirname(path), name))) hash.update(chunk);
  }
  return { id: `onnx-${hash.digest('hex').slice(0, 16)}`, path, metadata };
}
