import js from "@eslint/js";
import globals from "globals";

// report/check runs eslint from the project's root, to which these patterns are relative.
export default [
  { ignores: ["**/*.min.js"] },
  js.configs.recommended,
  {
    rules: {
      eqeqeq: ["error", "always", { null: "ignore" }],
      "no-shadow": "error",
      "no-var": "error",
      "prefer-const": ["error", { destructuring: "all" }],
    },
  },
  {
    files: ["io/report/page/*.js", "web/app/*.js"],
    languageOptions: { globals: globals.browser },
    rules: {
      "no-restricted-syntax": [
        "error",
        {
          selector:
            "MemberExpression[property.name=/^(html|innerHTML|outerHTML|insertAdjacentHTML)$/]",
          message: "Users' text must stay text: use text().",
        },
      ],
    },
  },
  { files: ["web/app/worker.js"], languageOptions: { globals: globals.worker } },
  {
    files: ["report/**/*.js", "web/*.js", "web/test/*.js"],
    languageOptions: { globals: globals.node },
  },
  { files: ["report/test/*.js", "web/test/*.js"], languageOptions: { globals: globals.browser } },
];
