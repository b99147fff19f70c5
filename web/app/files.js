// Files on their way in and out.
import { whole } from "../../io/report/page/format.js";

/** Reading a table takes several times its size, of the 2 GB that the module may have. */
const MOST_BYTES = 200e6;

/** A copy of a file, which stays as it is when the file is changed or moved. */
export async function snapshot(file) {
  if (file.size > MOST_BYTES) {
    throw new RangeError(
      `${file.name} has ${whole(Math.ceil(file.size / 1e6))} MB, and a browser can take ` +
        `${MOST_BYTES / 1e6}. Run the command instead: precisio analyze TABLE -o result`,
    );
  }
  return new File([await file.arrayBuffer()], file.name);
}

/** Opens the system's chooser, and calls back unless it is cancelled. */
export function chooseFiles(take, multiple = false) {
  const input = Object.assign(document.createElement("input"), { type: "file", multiple });
  input.onchange = () => take([...input.files]);
  input.click();
}

export function save(blob, name) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(blob);
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000);
}

export const stemOf = ({ name }) => name.replace(/(?<=.)\.[^.]*(\.gz)?$/i, "");
