/* precisio._core: the calls of precisio.h on nodes. precisio/_core.pyi gives their types. */
#include "host.h"
#include "nodes.h"

#include <string.h>

static const char *const OPTION_KINDS[] = {
    [PRECISIO_OPTION_FLAG] = "flag",       [PRECISIO_OPTION_INTEGER] = "integer",
    [PRECISIO_OPTION_NUMBER] = "number",   [PRECISIO_OPTION_CHOICE] = "choice",
    [PRECISIO_OPTION_TEXT] = "text",       [PRECISIO_OPTION_TEXTS] = "texts",
    [PRECISIO_OPTION_NUMBERS] = "numbers", [PRECISIO_OPTION_MATRIX] = "matrix",
    [PRECISIO_OPTION_TABLE] = "table",     [PRECISIO_OPTION_DRAWS] = "draws",
    [PRECISIO_OPTION_NAMES] = "names",     [PRECISIO_OPTION_MAPS] = "maps"};

static PyObject *PrecisioError, *InputError;

/* Returns whether all went well, and otherwise leaves an exception set. */
static bool check(precisio_status status, const precisio_error *error)
{
    if (status != PRECISIO_OK && !PyErr_Occurred()) {
        PyObject *type = status == PRECISIO_BAD_INPUT   ? InputError
                         : status == PRECISIO_NO_MEMORY ? PyExc_MemoryError
                                                        : PrecisioError;
        PyErr_Format(type, "%s", error->message);
    }
    return !PyErr_Occurred();
}

static PyObject *run(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *verb;
    PyObject *input_node, *options_node, *progress, *execute, *node = NULL;
    if (!PyArg_ParseTuple(arguments, "sOOOO", &verb, &input_node, &options_node, &progress,
                          &execute)) {
        return NULL;
    }
    borrowed_tree tree = {0};
    const precisio_value *options = borrowed_tree_add(&tree, options_node);
    const precisio_value *input =
        options && input_node != Py_None ? borrowed_tree_add(&tree, input_node) : NULL;
    if (!PyErr_Occurred()) {
        python_host host;
        precisio_error error;
        precisio_value *result = NULL;
        python_host_enter(&host, progress, execute);
        precisio_status status = precisio_run(verb, input, options, &host.host, &result, &error);
        status = status ? status : precisio_respell(result, PRECISIO_PYTHON, &error);
        python_host_leave(&host);
        node = check(status, &error) ? node_from_value(result) : NULL;
        precisio_value_free(result);
    }
    borrowed_tree_free(&tree);
    return node;
}

static PyObject *run_job(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *bytes;
    Py_ssize_t size;
    PyObject *progress;
    if (!PyArg_ParseTuple(arguments, "y#O", &bytes, &size, &progress)) {
        return NULL;
    }
    PyObject *done = PyBytes_FromStringAndSize(NULL, size);
    if (!done) {
        return NULL;
    }
    const precisio_job job = {PyBytes_AsString(done), (size_t)size};
    python_host host;
    precisio_error error;
    python_host_enter(&host, progress, Py_None);
    memcpy(job.bytes, bytes, job.size);
    const precisio_status status = precisio_job_run(&job, &host.host, &error);
    python_host_leave(&host);
    if (!check(status, &error)) {
        Py_CLEAR(done);
    }
    return done;
}

static PyObject *write_files(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    PyObject *node, *folder;
    if (!PyArg_ParseTuple(arguments, "OO&", &node, PyUnicode_FSConverter, &folder)) {
        return NULL;
    }
    borrowed_tree tree = {0};
    const precisio_value *result = borrowed_tree_add(&tree, node);
    if (result) {
        precisio_error error;
        const char *path = PyBytes_AsString(folder);
        PyThreadState *thread = PyEval_SaveThread();
        const precisio_status status = precisio_result_write(result, path, &error);
        PyEval_RestoreThread(thread);
        check(status, &error);
    }
    borrowed_tree_free(&tree);
    Py_DECREF(folder);
    return PyErr_Occurred() ? NULL : Py_NewRef(Py_None);
}

typedef precisio_status renderer(const precisio_value *, precisio_value **, precisio_error *);

static PyObject *render(renderer *make_text, PyObject *node)
{
    PyObject *rendered = NULL;
    borrowed_tree tree = {0};
    const precisio_value *result = borrowed_tree_add(&tree, node);
    if (result) {
        precisio_error error;
        precisio_value *text = NULL;
        PyThreadState *thread = PyEval_SaveThread();
        const precisio_status status = make_text(result, &text, &error);
        PyEval_RestoreThread(thread);
        rendered = check(status, &error) ? PyUnicode_FromString(text->texts[0]) : NULL;
        precisio_value_free(text);
    }
    borrowed_tree_free(&tree);
    return rendered;
}

static PyObject *describe(PyObject *Py_UNUSED(module), PyObject *node)
{
    return render(precisio_result_describe, node);
}

static PyObject *report(PyObject *Py_UNUSED(module), PyObject *node)
{
    return render(precisio_result_report, node);
}

static PyObject *respell(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *given;
    if (!PyArg_ParseTuple(arguments, "s", &given)) {
        return NULL;
    }
    precisio_value *list = precisio_value_new(PRECISIO_LIST);
    precisio_value *text = precisio_value_add_text(list, NULL, given);
    const bool whole =
        list && !list->failed && precisio_respell(text, PRECISIO_PYTHON, NULL) == PRECISIO_OK;
    PyObject *made = whole ? PyUnicode_FromString(text->texts[0]) : PyErr_NoMemory();
    precisio_value_free(list);
    return made;
}

static PyObject *verb_at(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "n", &index)) {
        return NULL;
    }
    const precisio_verb *verb = precisio_verb_at((size_t)index);
    return verb ? Py_BuildValue("ss", verb->name, verb->help) : Py_NewRef(Py_None);
}

static PyObject *option_at(PyObject *Py_UNUSED(module), PyObject *arguments)
{
    const char *verb;
    Py_ssize_t index;
    if (!PyArg_ParseTuple(arguments, "sn", &verb, &index)) {
        return NULL;
    }
    const precisio_option *option = precisio_option_at(verb, (size_t)index);
    if (!option) {
        return Py_NewRef(Py_None);
    }
    return Py_BuildValue("sszzs", option->name, OPTION_KINDS[option->kind], option->fallback,
                         option->kind == PRECISIO_OPTION_CHOICE ? option->argument : NULL,
                         option->help);
}

static PyMethodDef FUNCTIONS[] = {{"run", run, METH_VARARGS, NULL},
                                  {"run_job", run_job, METH_VARARGS, NULL},
                                  {"write", write_files, METH_VARARGS, NULL},
                                  {"describe", describe, METH_O, NULL},
                                  {"report", report, METH_O, NULL},
                                  {"respell", respell, METH_VARARGS, NULL},
                                  {"verb_at", verb_at, METH_VARARGS, NULL},
                                  {"option_at", option_at, METH_VARARGS, NULL},
                                  {0}};

static PyModuleDef DEFINITION = {PyModuleDef_HEAD_INIT, .m_name = "precisio._core", .m_size = -1,
                                 .m_methods = FUNCTIONS};

static bool add_exceptions(PyObject *module)
{
    PrecisioError =
        PyErr_NewExceptionWithDoc("precisio.PrecisioError", "A run failed.", NULL, NULL);
    PyObject *bases = PrecisioError ? PyTuple_Pack(2, PrecisioError, PyExc_ValueError) : NULL;
    if (!bases) {
        return false;
    }
    InputError = PyErr_NewExceptionWithDoc("precisio.InputError",
                                           "The data or an option cannot be used.", bases, NULL);
    Py_DECREF(bases);
    return PyModule_AddObjectRef(module, "InputError", InputError) == 0 &&
           PyModule_AddObjectRef(module, "PrecisioError", PrecisioError) == 0;
}

#define ADD_CONSTANT(name) (PyModule_AddIntConstant(module, #name, PRECISIO_##name) == 0)

PyMODINIT_FUNC PyInit__core(void);

PyMODINIT_FUNC PyInit__core(void)
{
    PyObject *module = PyModule_Create(&DEFINITION);
    if (module && add_exceptions(module) && ADD_CONSTANT(FLAGS) && ADD_CONSTANT(INTEGERS) &&
        ADD_CONSTANT(NUMBERS) && ADD_CONSTANT(TEXTS) && ADD_CONSTANT(LIST) &&
        ADD_CONSTANT(RECORD) && ADD_CONSTANT(TABLE) && ADD_CONSTANT(MAX_VARIABLES) &&
        PyModule_AddIntConstant(module, "CATEGORIES", PRECISIO_TEXTS | NODE_CATEGORICAL) == 0 &&
        PyModule_AddIntConstant(module, "ASIDE", NODE_ASIDE) == 0 &&
        PyModule_AddStringConstant(module, "VERSION", PRECISIO_VERSION) == 0) {
        return module;
    }
    Py_XDECREF(module);
    return NULL;
}
