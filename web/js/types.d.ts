/** One input, under the name that the report gives it. */
export interface NamedBlob {
  name: string;
  blob: Blob;
}

/** The analysis, as `web/src/worker/mod.rs` exports it. */
export interface Engine {
  add(name: string, bytes: Uint8Array): void;
  explain(today: string, progress: (done: number, total: number) => void): string;
  ask(request: string): string;
  free(): void;
}

/** What wasm-bindgen makes of the `plansift-web` crate. */
export interface Bindings {
  (options: { module_or_path: WebAssembly.Module }): Promise<unknown>;
  Engine: { new (): Engine; warmUp(): void };
  mount(root: Element, host: object, saved: Blob | undefined): { destroy(): void };
}

/** What wasm-bindgen makes of the `plansift-unpack` crate. */
export interface Unpacker {
  (options: { module_or_path: BufferSource }): Promise<unknown>;
  unpack(packed: Uint8Array): Uint8Array | undefined;
}

/** The parts of a build, however they were delivered. */
export interface Assets {
  /** Makes a fresh copy of the bindings. It refers to nothing outside itself, so its source also runs in a worker. */
  glue: () => Bindings;
  wasm: () => Promise<BufferSource>;
  css: string;
}

/** How one copy of the app differs from another. */
export interface MountOptions {
  /** A saved report, to show in place of the paste tool. */
  saved?: Blob;
  /** Where files may be dropped, if that is more than the app itself. */
  dropZone?: EventTarget;
  /** Receives each finished report. */
  onReport?: (report: unknown) => void;
}

/** A job for the worker: to explain the inputs that it has been sent, or to answer a request about the report. */
export type Job = { today: string } | { request: string };

/** What the worker is sent: first its module, and then jobs, each analysis after its inputs. */
export type Message = { module: WebAssembly.Module } | { input: NamedBlob } | { id: number; job: Job };

/** What the worker sends back. */
export type Reply =
  | { id: number; text: string }
  | { id: number; error: string; crashed: boolean }
  | { id: number; done: number; total: number };
