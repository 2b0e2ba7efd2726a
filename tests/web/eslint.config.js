// Run from the top of the project, which the patterns start from.
import js from "@eslint/js";
import globals from "globals";

export default [
    js.configs.recommended,
    {
        languageOptions: { globals: globals.browser },
        rules: {
            eqeqeq: "error",
            "max-lines-per-function": ["error", 80],
            "no-var": "error",
            "prefer-const": "error",
        },
    },
    // A test runs in Node, and hands some of its functions to a page.
    { files: ["tests/**"], languageOptions: { globals: globals.node } },
];
