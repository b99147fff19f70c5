// A worker of the page: it runs one command, or one chain after another. engine.js gives the tasks.
import { transpose } from "d3-array";
import { csvFormatRow, csvFormatRows, csvParseRows } from "d3-dsv";
import { zipSync } from "fflate";
import { instantiate } from "./module.js";

const [INPUTS, RESULT] = ["/inputs", "/result"];

let instance;
/** The jobs of the round that is away, as their addresses and sizes. */
const away = [];
let sent = 0;
let wake;

const host = {
  progress: (stage, fraction, left) => postMessage({ progress: { stage, fraction, left } }),
  send: (address, size) => away.push([address, size]),
  wait() {
    const jobs = away.slice(sent).map((job) => instance.view(...job).slice());
    sent = away.length;
    if (jobs.length) postMessage({ jobs }, buffersOf(jobs));
    return new Promise((resolve) => (wake = resolve));
  },
};

const buffersOf = (arrays) => arrays.map((array) => array.buffer);
const putWords = (words) => instance.put(new TextEncoder().encode(`${words.join("\0")}\0`));

const bytesOf = (blob) => new Uint8Array(new FileReaderSync().readAsArrayBuffer(blob));

function runCommand({ words, inputs, step }) {
  const { files } = instance;
  files.mkdir(RESULT);
  files.mkdir(INPUTS);
  files.mount(files.filesystems.WORKERFS, { files: inputs }, INPUTS);
  files.chdir(INPUTS);
  const line = ["precisio", ...words, "-o", RESULT];
  return instance.call("command", putWords(line), line.length, step);
}

/** Whether any reader of CSV would find the core's names, and as many rows, in this file. */
function isPlain(file, { names, columns }) {
  const [header = [], ...rows] = csvParseRows(new TextDecoder().decode(bytesOf(file)));
  return csvFormatRow(header) === csvFormatRow(names) && rows.length === columns[0].length;
}

const tasks = {
  options: ({ verb }) => instance.call("options", putWords([verb])),

  async command(task) {
    const reply = await runCommand(task);
    const { files } = instance;
    const names = files.readdir(RESULT).filter((name) => !name.startsWith("."));
    const read = (name) => new File([files.readFile(`${RESULT}/${name}`)], name);
    return { ...reply, files: names.map(read) };
  },

  async plain(task) {
    const { value: tables, message } = await runCommand(task);
    const asText = ({ names, columns }) => `${csvFormatRows([names, ...transpose(columns)])}\n`;
    const copies = Object.entries(tables ?? {})
      .filter(([name, table]) => !isPlain(task.tables[name], table))
      .map(([name, table]) => [name, new Blob([asText(table)])]);
    return { value: Object.fromEntries(copies), message };
  },

  async job({ bytes }) {
    const address = instance.put(bytes);
    const reply = await instance.call("job", address, bytes.length);
    bytes.set(instance.view(address, bytes.length));
    instance.free(address);
    return { ...reply, bytes };
  },

  zip({ files }) {
    const entries = Object.fromEntries(files.map((file) => [file.name, bytesOf(file)]));
    return { value: new Blob([zipSync(entries, { level: 1 })], { type: "application/zip" }) };
  },
};

/** Takes the share of a round that is done and, at its end, the jobs. */
function takeNews({ done, jobs }) {
  if (jobs) {
    away.splice(0).forEach((job, index) => instance.view(...job).set(jobs[index]));
    sent = 0;
  }
  wake(done);
}

async function perform(data) {
  if (data.compiled) instance ??= await instantiate(data.compiled, host);
  return tasks[data.task](data);
}

onmessage = async ({ data }) => {
  if (!data.task) return takeNews(data);
  const reply = await perform(data).catch((error) => ({ message: String(error.message ?? error) }));
  postMessage({ reply }, reply.bytes ? [reply.bytes.buffer] : []);
};
