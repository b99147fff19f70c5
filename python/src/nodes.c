#include "nodes.h"

static PyObject *texts_from_value(const precisio_value *value)
{
    PyObject *list = PyList_New((Py_ssize_t)value->count);
    for (size_t i = 0; list && i < value->count; i++) {
        PyObject *text = Py_BuildValue("z", value->texts[i]);
        if (!text || PyList_SetItem(list, (Py_ssize_t)i, text) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *items_from_value(const precisio_value *value)
{
    PyObject *list = PyList_New((Py_ssize_t)value->count);
    for (size_t i = 0; list && i < value->count; i++) {
        const precisio_value *item = value->items[i];
        PyObject *pair = Py_BuildValue("zN", item->name, node_from_value(item));
        if (!pair || PyList_SetItem(list, (Py_ssize_t)i, pair) < 0) {
            Py_CLEAR(list);
        }
    }
    return list;
}

static PyObject *content_from_value(const precisio_value *value)
{
    if (value->kind == PRECISIO_TEXTS) {
        return texts_from_value(value);
    }
    if (value->kind >= PRECISIO_LIST) {
        return items_from_value(value);
    }
    return PyBytes_FromStringAndSize((const char *)value->numbers,
                                     (Py_ssize_t)(value->count * sizeof(double)));
}

static PyObject *shape_from_value(const precisio_value *value)
{
    PyObject *shape = PyTuple_New(value->rank);
    for (int d = 0; shape && d < value->rank; d++) {
        PyObject *size = PyLong_FromSize_t(value->shape[d]);
        if (!size || PyTuple_SetItem(shape, d, size) < 0) {
            Py_CLEAR(shape);
        }
    }
    return shape;
}

PyObject *node_from_value(const precisio_value *value)
{
    PyObject *shape = shape_from_value(value);
    PyObject *content = shape ? content_from_value(value) : NULL;
    PyObject *labels = NULL;
    if (content) {
        labels = value->labels ? texts_from_value(value->labels) : Py_NewRef(Py_None);
    }
    return Py_BuildValue("iNNN", (int)value->kind, shape, content, labels);
}

static bool malformed(void)
{
    PyErr_SetString(PyExc_ValueError, "an array's content does not match its shape");
    return false;
}

static bool is_list_of(PyObject *list, size_t count)
{
    return (PyList_Check(list) && (size_t)PyList_Size(list) == count) || malformed();
}

static bool set_texts(precisio_value *value, PyObject *list)
{
    if (!is_list_of(list, value->count)) {
        return false;
    }
    for (size_t i = 0; i < value->count; i++) {
        const char *text;
        if (!PyArg_Parse(PyList_GetItem(list, i), "z", &text)) {
            return false;
        }
        precisio_value_set_text(value, i, text);
    }
    return true;
}

static bool set_labels(precisio_value *value, PyObject *list)
{
    const size_t count = value->rank ? value->shape[value->rank - 1] : 0;
    if (!is_list_of(list, count)) {
        return false;
    }
    const char **labels = PyMem_New(const char *, count + 1);
    bool valid = labels || PyErr_NoMemory();
    for (size_t i = 0; valid && i < count; i++) {
        valid = PyArg_Parse(PyList_GetItem(list, i), "s", &labels[i]);
    }
    if (valid) {
        precisio_value_set_labels(value, labels);
    }
    PyMem_Free(labels);
    return valid;
}

/* The stable ABI has buffers only from Python 3.11. "y#" takes any that is contiguous and needs no
 * release, as those of bytes and of NumPy's arrays are. */
static bool lend_numbers(borrowed_tree *tree, precisio_value *value, PyObject *content)
{
    void *numbers;
    Py_ssize_t size;
    if (!PyArg_Parse(content, "y#", &numbers, &size) || PyList_Append(tree->lenders, content) < 0) {
        return false;
    }
    value->numbers = numbers;
    return (size_t)size / sizeof(double) == value->count || malformed();
}

static precisio_value *add_node(borrowed_tree *tree, precisio_value *parent, const char *name,
                                PyObject *node);

static bool add_items(borrowed_tree *tree, precisio_value *value, PyObject *list)
{
    bool valid = PyList_Check(list) || malformed();
    for (Py_ssize_t i = 0; valid && i < PyList_Size(list); i++) {
        const char *name;
        PyObject *node;
        valid = PyArg_ParseTuple(PyList_GetItem(list, i), "zO", &name, &node) &&
                add_node(tree, value, name, node);
    }
    return valid;
}

static precisio_value *add_node(borrowed_tree *tree, precisio_value *parent, const char *name,
                                PyObject *node)
{
    int kind;
    PyObject *sizes, *content, *labels;
    Py_ssize_t n[PRECISIO_MAX_RANK] = {0};
    if (!PyArg_ParseTuple(node, "iO!OO", &kind, &PyTuple_Type, &sizes, &content, &labels) ||
        !PyArg_ParseTuple(sizes, "|nnnn;an array has too many dimensions", n, n + 1, n + 2,
                          n + 3)) {
        return NULL;
    }
    const size_t shape[] = {(size_t)n[0], (size_t)n[1], (size_t)n[2], (size_t)n[3]};
    const int rank = (int)PyTuple_Size(sizes);
    const int flags = kind & (NODE_CATEGORICAL | NODE_ASIDE);
    kind -= flags;
    const bool numeric = kind < PRECISIO_TEXTS;
    precisio_value *value = numeric ? precisio_value_add_view(parent, name, rank, shape, NULL)
                                    : precisio_value_add(parent, name, kind, rank, shape);
    if (!value) {
        PyErr_NoMemory();
        return NULL;
    }
    value->kind = kind;
    value->categorical = flags & NODE_CATEGORICAL;
    value->aside = flags & NODE_ASIDE;
    const bool filled = numeric                  ? lend_numbers(tree, value, content)
                        : kind == PRECISIO_TEXTS ? set_texts(value, content)
                                                 : add_items(tree, value, content);
    return filled && (labels == Py_None || set_labels(value, labels)) ? value : NULL;
}

const precisio_value *borrowed_tree_add(borrowed_tree *tree, PyObject *node)
{
    if (!tree->root) {
        tree->root = precisio_value_new(PRECISIO_LIST);
        tree->lenders = PyList_New(0);
    }
    const precisio_value *value = tree->lenders ? add_node(tree, tree->root, NULL, node) : NULL;
    if (value && value->failed) {
        PyErr_NoMemory();
        return NULL;
    }
    return value;
}

void borrowed_tree_free(borrowed_tree *tree)
{
    precisio_value_free(tree->root);
    Py_XDECREF(tree->lenders);
}
