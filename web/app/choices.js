// What the user has chosen, and the command line that says so.
import { csvFormat } from "d3-dsv";

export const VERB = "analyze";

/** The option that gives a column each of these roles. */
const OPTION_OF_ROLE = {
  group: "group",
  subject: "subject",
  time: "time",
  covariate: "adjust",
  ignored: "drop",
};
export const SINGLE_ROLES = ["group", "subject", "time"];

export const flagOf = (name) => (name.length > 1 ? `--${name}` : `-${name}`);

export class Choices {
  /** By option: true, a text, a list of texts, or a File. */
  options = new Map();
  /** By column: any of its `role`, `kind` and `transform`. */
  columns = new Map();

  constructor(table) {
    this.table = table;
  }

  setOption(name, value) {
    if (!value || value.length === 0) this.options.delete(name);
    else if (value instanceof File) this.options.set(name, this.#namedApart(value));
    else this.options.set(name, value);
  }

  /** A new role ends what was said of the column, and no role leaves it to be guessed. */
  setRole(name, role) {
    for (const [other, said] of this.columns) {
      if (other === name || (said.role === role && SINGLE_ROLES.includes(role))) {
        this.columns.delete(other);
      }
    }
    if (role) this.columns.set(name, { role });
  }

  setField(name, field, value) {
    this.columns.set(name, { ...this.columns.get(name), [field]: value });
  }

  /** The files share a folder. */
  #namedApart(file) {
    const taken = [this.table, ...this.options.values()].some(({ name }) => name === file.name);
    return taken ? this.#namedApart(new File([file], `other-${file.name}`)) : file;
  }

  /** The run: its `table`, and `options` as pairs, in which the columns' roles are options too. */
  request() {
    const options = new Map(this.options);
    const rows = [];
    for (const [name, { role, ...rest }] of this.columns) {
      const option = OPTION_OF_ROLE[role];
      if (SINGLE_ROLES.includes(role)) options.set(option, name);
      else if (option) options.set(option, [...(options.get(option) ?? []), name]);
      else if (role) rest.role = role;
      if (Object.keys(rest).length > 0) rows.push({ name, ...rest });
    }
    if (rows.length > 0) {
      const file = this.#namedApart(new File([csvFormat(rows)], "choices.csv"));
      options.set("columns", Object.assign(file, { madeHere: true }));
    }
    return { table: this.table, options: [...options] };
  }
}

/** The words of a request's command line, and the files that they name. */
export function commandOf(verb, { table, options }) {
  const pathOf = ({ name }) => (name.startsWith("-") ? `./${name}` : name);
  const wordsOf = ([name, value]) =>
    value === true
      ? [flagOf(name)]
      : [value].flat().flatMap((one) => [flagOf(name), one instanceof File ? pathOf(one) : one]);
  return {
    words: [verb, pathOf(table), ...options.flatMap(wordsOf)],
    inputs: [table, ...options.map(([, value]) => value).filter((one) => one instanceof File)],
  };
}
