// The toolkits' features, computed plainly in float64. Each result has a row per frame.
const range = (count) => Array.from({ length: count }, (_, i) => i);
const sum = (values) => values.reduce((total, value) => total + value, 0);
const COSINES = range(512).map((i) => Math.cos((2 * Math.PI * i) / 512));
const BIN_HZ = range(257).map((bin) => (bin * 16000) / 512);

const WINDOWS = {
  hamming: (phase) => 0.54 - 0.46 * Math.cos(phase),
  hann: (phase) => Math.sin(phase / 2) ** 2,
  povey: (phase) => Math.abs(Math.sin(phase / 2)) ** 1.7,
};

function bandEnergies(frame, window, filters) {
  const tapered = frame.map((x, i) => x * WINDOWS[window]((2 * Math.PI * i) / (frame.length - 1)));
  const power = range(257).map((bin) => {
    let [real, imaginary] = [0, 0];
    for (let i = 0; i < tapered.length; i++) {
      real += tapered[i] * COSINES[(bin * i) % 512];
      imaginary += tapered[i] * COSINES[(bin * i + 128) % 512];
    }
    return real ** 2 + imaginary ** 2;
  });
  return filters.map((weights) => sum(weights.map((weight, bin) => weight * power[bin])));
}

const triangle = (x, low, centre, high) =>
  Math.max(0, Math.min((x - low) / (centre - low), (high - x) / (high - centre)));

export const columnMeans = (rows) => rows[0].map((_, j) => sum(rows.map((row) => row[j])) / rows.length);

function centred(rows) {
  const means = columnMeans(rows);
  return rows.map((row) => row.map((value, j) => value - means[j]));
}

export function kaldiFeatures(samples, { gain, window, bands = 80 }) {
  const mel = (hz) => 1127 * Math.log(1 + hz / 700);
  const corner = (i) => mel(20) + (i * (mel(8000) - mel(20))) / (bands + 1);
  const filters = range(bands).map((i) =>
    BIN_HZ.map((hz) => triangle(mel(hz), corner(i), corner(i + 1), corner(i + 2))),
  );
  return centred(
    range(1 + Math.floor((samples.length - 400) / 160)).map((t) => {
      const raw = Array.from(samples.subarray(160 * t, 160 * t + 400), (x) => gain * x);
      const mean = sum(raw) / 400;
      const frame = raw.map((x, i) => x - mean - 0.97 * (raw[Math.max(0, i - 1)] - mean));
      return bandEnergies(frame, window, filters).map((energy) => Math.log(Math.max(energy, 1.1920929e-7)));
    }),
  );
}

export function nemoFeatures(samples, { size, bands }) {
  const top = 15 + (27 * Math.log(8)) / Math.log(6.4);
  const corners = range(bands + 2)
    .map((i) => (i * top) / (bands + 1))
    .map((mel) => (mel < 15 ? (200 * mel) / 3 : 1000 * 6.4 ** ((mel - 15) / 27)));
  const filters = range(bands).map((i) =>
    BIN_HZ.map((hz) => (2 * triangle(hz, ...corners.slice(i, i + 3))) / (corners[i + 2] - corners[i])),
  );
  const emphasised = Array.from(samples, (x, i) => x - 0.97 * (samples[i - 1] ?? 0));
  const padded = [...emphasised.slice(1, 257).reverse(), ...emphasised, ...emphasised.slice(-257, -1).reverse()];
  const rows = centred(
    range(1 + Math.floor(samples.length / 160)).map((t) => {
      const frame = padded.slice(160 * t + 256 - size / 2, 160 * t + 256 + size / 2);
      return bandEnergies(frame, 'hann', filters).map((energy) => Math.log(energy + 2 ** -24));
    }),
  );
  const variances = columnMeans(rows.map((row) => row.map((x) => (x * x * rows.length) / (rows.length - 1))));
  return rows.map((row) => row.map((x, j) => x / (Math.sqrt(variances[j]) + 1e-5)));
}
