import type { Report } from "./report.js";

export type * from "./report.js";

/** The text or the bytes of a plan, a server record, a lock file, `plansift.toml` or a saved report. */
export type Content = string | Uint8Array | ArrayBuffer;

/** One input. A name, such as the file's, is used in warnings and in `Report.inputs`. */
export type Input = Content | { name: string; content: Content };

export interface Options {
  /** Leave all free text from the inputs out of the report, as `plansift explain --hide-values` does. */
  hideValues?: boolean;
}

/**
 * Explains a plan. Inputs come in any order, and are told apart by their content.
 *
 * Rejects with an `Error` whose `message` gives the cause and the next step, and whose `code` names the kind.
 */
export function explain(inputs: readonly Input[], options?: Options): Promise<Report>;
