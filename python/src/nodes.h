/* The core's values as plain Python objects. precisio/_values.py describes a node. */
#ifndef PRECISIO_PYTHON_NODES_H
#define PRECISIO_PYTHON_NODES_H

#define PY_SSIZE_T_CLEAN
#include <Python.h>

#include "precisio.h"

/* Bits that a column adds to its kind, for the flags of these names in precisio.h. */
enum { NODE_CATEGORICAL = 16, NODE_ASIDE = 32 };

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
