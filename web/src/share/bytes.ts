type Bytes = Uint8Array<ArrayBuffer>;

export class TooLarge extends Error {}

export function fromBase64Url(text: string): Bytes {
  return fromBase64(text.replaceAll("-", "+").replaceAll("_", "/"));
}

export function fromBase64(text: string): Bytes {
  const binary = atob(text);
  const bytes = new Uint8Array(binary.length);
  for (let position = 0; position < binary.length; position++) {
    bytes[position] = binary.charCodeAt(position);
  }
  return bytes;
}

export function toBase64Url(bytes: Bytes): string {
  const binary = Array.from(bytes, (byte) => String.fromCharCode(byte)).join("");
  return btoa(binary).replaceAll("+", "-").replaceAll("/", "_").replaceAll("=", "");
}

function streamOf(bytes: Bytes): ReadableStream<Bytes> {
  return new ReadableStream({
    start(controller) {
      controller.enqueue(bytes);
      controller.close();
    },
  });
}

export function gzip(bytes: Bytes): ReadableStream<Bytes> {
  return streamOf(bytes).pipeThrough(new CompressionStream("gzip"));
}

/** Reading it fails if the checksum is wrong. */
export function gunzip(bytes: Bytes): ReadableStream<Bytes> {
  return streamOf(bytes).pipeThrough(new DecompressionStream("gzip"));
}

/** Fails with `TooLarge` as soon as there are more than `most` bytes. */
export async function collect(stream: ReadableStream<Bytes>, most = Infinity): Promise<Bytes> {
  const reader = stream.getReader();
  const chunks: Bytes[] = [];
  let length = 0;
  for (let next = await reader.read(); !next.done; next = await reader.read()) {
    length += next.value.length;
    if (length > most) {
      await reader.cancel();
      throw new TooLarge();
    }
    chunks.push(next.value);
  }
  return new Uint8Array(await new Blob(chunks).arrayBuffer());
}
