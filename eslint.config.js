import js from "@eslint/js";
import globals from "globals";
import typescript from "typescript-eslint";

export default [
  { ignores: ["target/", "dist/", "fuzz/target/"] },
  js.configs.recommended,
  ...typescript.configs.recommended,
  { languageOptions: { globals: { ...globals.browser } } },
  { files: ["tests/**", "crates/plansift-wasm/package/node.js"], languageOptions: { globals: { ...globals.node } } },
];
