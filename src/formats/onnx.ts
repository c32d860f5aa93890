// The parts of an ONNX file that ONNX Runtime does not show to JavaScript. The file is a protobuf `ModelProto`.

/** Field numbers in onnx.proto. */
const MODEL = { graph: 7, metadata: 14 };
const GRAPH = { initializer: 5 };
const TENSOR = { externalData: 13 };
const ENTRY = { key: 1, value: 2 };

export interface OnnxHeader {
  metadata: Record<string, string | undefined>;
  /** The files that hold weights, relative to the model's folder. */
  externalFiles: string[];
}

/** Throws if the bytes are not a whole model. @internal */
export function readOnnxHeader(model: Buffer): OnnxHeader {
  const [graph] = fields(model, MODEL.graph);
  if (!graph) throw new Error('it has no graph');
  const locations = fields(graph, GRAPH.initializer).flatMap(
    (tensor) => entries(tensor, TENSOR.externalData).location ?? [],
  );
  return { metadata: entries(model, MODEL.metadata), externalFiles: [...new Set(locations)] };
}

function entries(message: Buffer, number: number): Record<string, string | undefined> {
  const text = (entry: Buffer, part: number): string => fields(entry, part).join('');
  return Object.fromEntries(fields(message, number).map((entry) => [text(entry, ENTRY.key), text(entry, ENTRY.value)]));
}

/** The strings or messages that a message has under one field number. */
function fields(message: Buffer, number: number): Buffer[] {
  let at = 0;
  const varint = (): number => {
    let value = 0;
    for (let weight = 1; ; weight *= 128) {
      const byte = message.readUInt8(at++);
      value += (byte & 127) * weight;
      if (byte < 128) return value;
    }
  };
  const found: Buffer[] = [];
  while (at < message.length) {
    const tag = varint();
    const type = tag % 8;
    const value = type === 0 || type === 2 ? varint() : 0;
    const size = { 0: 0, 1: 8, 2: value, 5: 4 }[type];
    if (size === undefined || !(at + size <= message.length)) throw new Error('it is cut off, or is no protobuf');
    if (tag === 8 * number + 2) found.push(message.subarray(at, at + size));
    at += size;
  }
  return found;
}
