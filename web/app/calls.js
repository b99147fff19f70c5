// A request as a line for a shell, and as calls of the R and Python packages.
import { VERB } from "./choices.js";

/** Options that only say how to read a file. A call gets a table that has been read. */
const OF_FILES = ["sheet", "encoding", "header"];

/** Double quotes serve every shell, Windows's too, unless the word has what they let expand. */
function quoteWord(word) {
  if (/^[\w./=+:-]+$/.test(word)) return word;
  return /["$`\\!]/.test(word) ? `'${word.replaceAll("'", "'\\''")}'` : `"${word}"`;
}

export const shellLine = (words) => ["precisio", ...words, "-o", "result"].map(quoteWord).join(" ");

/** Both languages read JSON's strings. */
const quote = JSON.stringify;

const LANGUAGES = {
  R: {
    yes: "TRUE",
    keyword: (name) => `${name} = `,
    list: (texts) => `c(${texts.join(", ")})`,
    read: (path) => `read.csv(${quote(path)}, check.names = FALSE)`,
    // Without a seed, R takes one from its own generator.
    script: (words) => [
      "library(precisio)",
      `fit <- ${VERB}(${words})`,
      'write_result(fit, "result")',
    ],
    defaults: [["seed", "1"]],
  },
  Python: {
    yes: "True",
    keyword: (name) => `${name === "lambda" ? "lambda_" : name}=`,
    list: (texts) => `[${texts.join(", ")}]`,
    read: (path) => `pd.read_csv(${quote(path)}, keep_default_na=False)`,
    script: (words) => [
      "import pandas as pd",
      "import precisio",
      `fit = precisio.${VERB}(${words})`,
      'fit.write("result")',
    ],
    defaults: [],
  },
};

/** The call in each language. `pathOf(file)` names a plain CSV file with that table. */
export function callsOf({ table, options }, kinds, pathOf) {
  return Object.entries(LANGUAGES).map(
    ([title, { yes, keyword, list, read, script, defaults }]) => {
      function spell(name, value) {
        if (value === true) return yes;
        if (value instanceof File) return read(pathOf(value));
        if (Array.isArray(value))
          return value.length > 1 ? list(value.map((one) => quote(one))) : quote(value[0]);
        return kinds.get(name) === "number" ? String(Number(value)) : quote(value);
      }
      const words = [...new Map([...defaults, ...options])]
        .filter(([name]) => !OF_FILES.includes(name))
        .map(([name, value]) => keyword(name.replaceAll("-", "_")) + spell(name, value));
      const lines = [read(pathOf(table)), ...words].map((word) => `\n    ${word}`);
      return [title, script(`${lines.join(",")}\n`).join("\n")];
    },
  );
}
