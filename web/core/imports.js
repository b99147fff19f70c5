// Gives the functions that host.h imports to the `host` of web/app/module.js.
/* global addToLibrary, Module, UTF8ToString */
addToLibrary({
  web_progress: (stage, fraction, left) =>
    Module.host.progress(UTF8ToString(stage), fraction, left),
  web_answer: (text) => Module.host.answer(UTF8ToString(text)),
  web_send: (bytes, size) => Module.host.send(bytes, size),
  web_wait: () => Module.host.wait(),
});
