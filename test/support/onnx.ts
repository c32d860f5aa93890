// Writes tiny ONNX models. The field numbers are those of onnx.proto.
const varint = (value) => (value < 128 ? [value] : [128 | (value % 128), ...varint(Math.floor(value / 128))]);

/** A protobuf message from `[field number, value]` pairs. */
function message(...fields) {
  return Buffer.concat(
    fields.flatMap(([number, value]) => {
      if (typeof value === 'number') return Buffer.from([...varint(8 * number), ...varint(value)]);
      const bytes = Buffer.from(value);
      return [Buffer.from([...varint(8 * number + 2), ...varint(bytes.length)]), bytes];
    }),
  );
}

const each = (number, values) => values.map((value) => [number, value]);
const entries = (number, record) =>
  Object.entries(record).map(([key, value]) => [number, message([1, key], [2, String(value)])]);
const TYPES = { float32: 1, int64: 7 };

function port([name, shape, type = 'float32']) {
  const axes = shape.map((axis) => message([typeof axis === 'number' ? 1 : 2, axis]));
  return message([1, name], [2, message([1, message([1, TYPES[type]], [2, message(...each(1, axes))])])]);
}

function node([operator, inputs, output, attributes = {}]) {
  const attribute = ([name, value]) =>
    Array.isArray(value) ? message([1, name], [20, 7], ...each(8, value)) : message([1, name], [20, 2], [3, value]);
  return message(...each(1, inputs), [2, output], [4, operator], ...each(5, Object.entries(attributes).map(attribute)));
}

function weight([name, shape, location]) {
  return message(...each(1, shape), [2, TYPES.float32], [8, name], ...entries(13, { location }), [14, 1]);
}

/**
 * Ports are `[name, shape, type]`, nodes `[operator, inputs, output, attributes]`, and weights `[name, shape, file]`.
 */
export function onnxModel({ inputs, outputs, nodes, weights = [], metadata = {} }) {
  const graph = message(
    ...each(1, nodes.map(node)),
    [2, 'test'],
    ...each(5, weights.map(weight)),
    ...each(11, inputs.map(port)),
    ...each(12, outputs.map(port)),
  );
  return message([1, 8], [7, graph], [8, message([2, 13])], ...entries(14, metadata));
}

/** A model whose embedding is each band's mean magnitude over the time axis. */
export function poolingModel(input, shape, metadata = {}, axis = 1) {
  return onnxModel({
    inputs: [[input, shape]],
    outputs: [['embs', ['B', 'D']]],
    nodes: [
      ['Abs', [input], 'magnitudes'],
      ['ReduceMean', ['magnitudes'], 'embs', { axes: [axis], keepdims: 0 }],
    ],
    metadata,
  });
}
