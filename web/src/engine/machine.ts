// The interpreter, compiled to WebAssembly. The other side is src/playground/abi.rs and src/platform/host.rs.

export type TrapKind = "memory" | "stack" | "panic";

/** The interpreter stopped in the middle of a request. Its machine is spent: load a new one. */
export class Trap extends Error {
  override readonly name = "Trap";

  constructor(
    readonly kind: TrapKind,
    message: string,
    options?: ErrorOptions,
  ) {
    super(message, options);
  }
}

interface Exports {
  memory: WebAssembly.Memory;
  __indirect_function_table: WebAssembly.Table;
  maze_respond(length: number): void;
}

const Channel = { response: 0, event: 1, panic: 2 } as const;

export class Machine {
  private exports!: Exports;
  private request = new Uint8Array();
  private response = "";
  private panic: string | undefined;
  private wasRefusedMemory = false;
  private trap: Trap | undefined;
  /** Places in the table of functions whose compiled moves have been dropped. */
  private readonly freeSlots: number[] = [];

  private constructor(private readonly onEvent: (event: string) => void) {}

  /** `onEvent` is called in the middle of a request, so it must neither throw nor call the machine. */
  static async load(module: WebAssembly.Module, onEvent: (event: string) => void): Promise<Machine> {
    const machine = new Machine(onEvent);
    const instance = await WebAssembly.instantiate(module, { host: machine.imports() });
    machine.exports = instance.exports as unknown as Exports;
    return machine;
  }

  /** Throws a `Trap` if the interpreter stops, and again on every later call. */
  call(request: string): string {
    if (this.trap) throw this.trap;
    this.request = new TextEncoder().encode(request);
    try {
      this.exports.maze_respond(this.request.length);
    } catch (cause) {
      this.trap = this.explain(cause);
      throw this.trap;
    }
    return this.response;
  }

  private imports(): WebAssembly.ModuleImports {
    return {
      now: () => performance.now(),
      note_refusal: (isRefused: number) => {
        this.wasRefusedMemory = isRefused !== 0;
      },
      write_request: (address: number) => {
        this.bytes(address, this.request.length).set(this.request);
      },
      read_text: (channel: number, address: number, length: number) => {
        this.receive(channel, new TextDecoder().decode(this.bytes(address, length)));
      },
      link: (address: number, length: number) => this.link(this.bytes(address, length)),
      unlink: (slot: number) => {
        this.exports.__indirect_function_table.set(slot, null);
        this.freeSlots.push(slot);
      },
    };
  }

  /** An address arrives as a signed number, and the memory may have moved since the last one. */
  private bytes(address: number, length: number): Uint8Array<ArrayBuffer> {
    return new Uint8Array(this.exports.memory.buffer, address >>> 0, length >>> 0);
  }

  private receive(channel: number, text: string): void {
    if (channel === Channel.response) this.response = text;
    else if (channel === Channel.event) this.onEvent(text);
    else this.panic = text;
  }

  /** Puts a module of compiled moves in the table of functions, and says where. 0 if it is refused. */
  private link(code: Uint8Array<ArrayBuffer>): number {
    const { memory, __indirect_function_table: table } = this.exports;
    try {
      const { run } = new WebAssembly.Instance(new WebAssembly.Module(code), { host: { memory } }).exports;
      const slot = this.freeSlots.pop() ?? table.grow(1);
      table.set(slot, run);
      return slot;
    } catch {
      // A browser has limits of its own on code. The evaluator then does the work.
      return 0;
    }
  }

  private explain(cause: unknown): Trap {
    // A collection of over 2 GB is a panic in Rust.
    if (this.wasRefusedMemory || this.panic?.includes("capacity overflow")) {
      return new Trap("memory", "the browser refused more memory", { cause });
    }
    if (this.panic === undefined && isStackOverflow(cause)) {
      return new Trap("stack", "the spec is nested too deeply for the browser's stack", { cause });
    }
    return new Trap("panic", `the interpreter failed: ${this.panic ?? String(cause)}`, { cause });
  }
}

/** Firefox has an error of its own for it. */
function isStackOverflow(error: unknown): boolean {
  return error instanceof Error && /call stack|too much recursion/i.test(error.message);
}
