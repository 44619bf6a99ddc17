import js from "@eslint/js";
import globals from "globals";

export default [
  { ignores: [".venv/", ".tools/"] },
  js.configs.recommended,
  {
    languageOptions: { globals: globals.browser },
    rules: { eqeqeq: "error", "no-shadow": "error", "no-var": "error", "prefer-const": "error" },
  },
  { files: ["examples/*.js", "cluesat/web/*.mjs"], languageOptions: { globals: globals.node } },
];
