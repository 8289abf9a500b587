// What wasm-bindgen makes of `../src/lib.rs`.
import type { Report } from "./report.js";

export default function init(options: { module_or_path: Promise<BufferSource | Response> }): Promise<unknown>;

export function explain(names: string[], contents: Uint8Array[], today: string, hideValues: boolean): Report;
