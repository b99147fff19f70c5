/* The core's values as plain Python objects. precisio/_values.py describes a node. */
#ifndef PRECISIO_PYTHON_NODES_H
#define PRECISIO_PYTHON_NODES_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "precisio.h"

/* A further kind of node: texts that are labels even where they spell numbers. */
enum { NODE_CATEGORIES = -1 };

/* A new node, or NULL with an exception set. */
PyObject *node_from_value(const precisio_value *value);

/* Values that borrow their numbers from nodes. Start from all zeros. */
typedef struct borrowed_tree {
    precisio_value *root;
    PyObject *lenders; /* keep those numbers alive and in place while the GIL is released */
} borrowed_tree;

/* The node's value, which belongs to the tree, or NULL with an exception set. */
const precisio_value *borrowed_tree_add(borrowed_tree *tree, PyObject *node);
void borrowed_tree_free(borrowed_tree *tree);

#endif
