// The long connection's protobuf frame, written out here so as to owe nothing to the SDK's own codec.

export const CONTROL = 0;
export const DATA = 1;

function varint(value: number): Buffer {
  const bytes = [];
  for (; value > 127; value >>>= 7) bytes.push((value & 127) | 128);
  return Buffer.from([...bytes, value]);
}

const numberField = (id, value) => Buffer.concat([varint(id << 3), varint(value)]);

function bytesField(id, value) {
  const bytes = Buffer.from(value);
  return Buffer.concat([varint((id << 3) | 2), varint(bytes.length), bytes]);
}

export function encodeFrame({ service, method, headers, payload }) {
  return Buffer.concat([
    ...[0, 0, service, method].map((value, index) => numberField(index + 1, value)),
    ...Object.entries(headers).map(([key, value]) =>
      bytesField(5, Buffer.concat([bytesField(1, key), bytesField(2, value)])),
    ),
    ...(payload ? [bytesField(8, payload)] : []),
  ]);
}

function fieldsOf(bytes: Buffer) {
  let at = 0;
  const nextVarint = () => (bytes[at] < 128 ? bytes[at++] : (bytes[at++] & 127) + 128 * nextVarint());
  const fields = [];
  while (at < bytes.length) {
    const tag = nextVarint();
    const value = nextVarint();
    const isBytes = (tag & 7) === 2;
    fields.push({ id: tag >> 3, value: isBytes ? bytes.subarray(at, at + value) : value });
    if (isBytes) at += value;
  }
  return fields;
}

export function decodeFrame(bytes: Buffer) {
  const fields = fieldsOf(bytes);
  const one = (id) => fields.find((field) => field.id === id)?.value;
  const headers = fields
    .filter(({ id }) => id === 5)
    .map(({ value }) => fieldsOf(value).map((part) => String(part.value)));
  return { service: one(3), method: one(4), headers: Object.fromEntries(headers), payload: one(8) };
}
