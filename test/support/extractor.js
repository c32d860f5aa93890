/** An extractor for scanning tests: each clip's mean speech frame and its frame count. */
export function meanFrame(_arena, filterbank) {
  let ended = [];
  let current;
  const drop = () => {
    current = { frames: 0, windows: 0, mean: new Float64Array(filterbank.edges.length - 2) };
  };
  drop();
  return {
    filterbank,
    add({ energies: { cols, data }, speech }) {
      for (const row of speech) for (let j = 0; j < cols; j++) current.mean[j] += data[row * cols + j];
      current.frames += speech.length;
      current.windows++;
    },
    end() {
      ended.push({ ...current, mean: current.mean.map((sum) => sum / current.frames) });
      drop();
    },
    drop,
    flush() {
      const outputs = ended;
      ended = [];
      return outputs;
    },
  };
}

/** Stands in for a decoder that fails: on a clip of under a second, it throws, ends its thread, waits or never returns. */
export function faulty(arena, { filterbank, fault, calls }) {
  const extractor = meanFrame(arena, filterbank);
  const add = (frames) => {
    if (frames.energies.rows >= 100) return extractor.add(frames);
    if (fault === 'exit') process.exit(1);
    while (fault === 'hang');
    if (fault === 'memory') throw new RangeError('WebAssembly.Memory(): could not allocate memory');
    if (fault === 'starved') {
      Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 3000);
      return extractor.add(frames);
    }
    if (fault === 'once' && Atomics.add(calls, 0, 1) > 0) return extractor.add(frames);
    throw new WebAssembly.RuntimeError('unreachable');
  };
  return { ...extractor, add };
}
