/* jlsift._native: the handles of jlsift.h as capsules. jlsift/_native.pyi has the signatures, and
 * the rest of the package sees to it that a judge has one user at a time. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <pthread.h>
#include <stdbool.h>

#include "library/jlsift.h"

/* Threads in the library hold this for reading, and fork() takes it for writing. So a child never
 * inherits a lock that is held, be it ours, PCRE2's or SQLite's. */
static pthread_rwlock_t working = PTHREAD_RWLOCK_INITIALIZER;

/* One more in each child. */
static unsigned long generation;

static void before_fork(void) {
    pthread_rwlock_wrlock(&working);
}

static void in_parent(void) {
    pthread_rwlock_unlock(&working);
}

static void in_child(void) {
    pthread_rwlock_init(&working, NULL);
    generation++;
}

static PyThreadState *begin_work(void) {
    PyThreadState *thread = PyEval_SaveThread();
    pthread_rwlock_rdlock(&working);
    return thread;
}

static void end_work(PyThreadState *thread) {
    pthread_rwlock_unlock(&working);
    PyEval_RestoreThread(thread);
}

static PyObject *raise_for(jlsift_status status) {
    if (status == JLSIFT_NO_MEMORY)
        return PyErr_NoMemory();
    return PyErr_Format(PyExc_RuntimeError, "libjlsift returned status %d", (int)status);
}

typedef struct {
    jlsift_contract *contract; /* one of these two */
    jlsift_judge *judge;
    PyObject *parent; /* a judge's contract */
    unsigned long generation;
} NativeHandle;

static const char contract_name[] = "jlsift_contract", judge_name[] = "jlsift_judge";

/* What a child has inherited is left alone: its commands and connections are the parent's. */
static void release(const NativeHandle *handle) {
    if (handle->generation == generation) {
        jlsift_judge_free(handle->judge);
        jlsift_contract_free(handle->contract);
    }
    Py_XDECREF(handle->parent);
}

static void destroy(PyObject *capsule) {
    NativeHandle *handle = PyCapsule_GetPointer(capsule, PyCapsule_GetName(capsule));
    release(handle);
    PyMem_Free(handle);
}

/* Takes over what `handle` holds. */
static PyObject *wrap(NativeHandle handle, const char *name) {
    handle.generation = generation;
    NativeHandle *kept = PyMem_Malloc(sizeof *kept);
    PyObject *capsule = kept ? PyCapsule_New(kept, name, destroy) : PyErr_NoMemory();
    if (capsule) {
        *kept = handle;
    } else {
        release(&handle);
        PyMem_Free(kept);
    }
    return capsule;
}

static int to_judge(PyObject *capsule, void *judge) {
    const NativeHandle *handle = PyCapsule_GetPointer(capsule, judge_name);
    if (handle)
        *(jlsift_judge **)judge = handle->judge;
    return handle != NULL;
}

static bool set_options(jlsift_options *options, PyObject *settings) {
    for (Py_ssize_t i = 0; i < PyList_Size(settings); i++) {
        const char *name, *value;
        Py_ssize_t length;
        int is_text;
        if (!PyArg_ParseTuple(PyList_GetItem(settings, i), "sz#p", &name, &value, &length,
                              &is_text))
            return false;
        if (is_text)
            jlsift_options_set_text(options, name, value, (size_t)length);
        else
            jlsift_options_set(options, name, value);
    }
    return true;
}

static PyObject *list_warnings(const jlsift_options *options) {
    PyObject *list = PyList_New(0);
    const char *warning;
    for (size_t i = 0; list && (warning = jlsift_options_warning(options, i)); i++) {
        PyObject *item = PyBytes_FromString(warning);
        if (!item || PyList_Append(list, item) != 0)
            Py_CLEAR(list);
        Py_XDECREF(item);
    }
    return list;
}

static PyObject *compile_options(jlsift_options *options) {
    jlsift_contract *contract;
    PyThreadState *thread = begin_work();
    jlsift_status status = jlsift_contract_new(options, &contract);
    end_work(thread);
    if (status == JLSIFT_NO_MEMORY)
        return PyErr_NoMemory();
    PyObject *capsule =
        contract ? wrap((NativeHandle){contract}, contract_name) : Py_NewRef(Py_None);
    if (!capsule)
        return NULL;
    return Py_BuildValue("NyN", capsule, jlsift_options_error(options), list_warnings(options));
}

static PyObject *compile(PyObject *module, PyObject *arguments) {
    (void)module;
    PyObject *settings;
    if (!PyArg_ParseTuple(arguments, "O!", &PyList_Type, &settings))
        return NULL;
    jlsift_options *options = jlsift_options_new();
    PyObject *result = set_options(options, settings) ? compile_options(options) : NULL;
    jlsift_options_free(options);
    return result;
}

static PyObject *new_judge(PyObject *module, PyObject *capsule) {
    (void)module;
    const NativeHandle *parent = PyCapsule_GetPointer(capsule, contract_name);
    if (!parent)
        return NULL;
    jlsift_judge *judge = jlsift_judge_new(parent->contract);
    if (!judge)
        return PyErr_NoMemory();
    return wrap((NativeHandle){.judge = judge, .parent = Py_NewRef(capsule)}, judge_name);
}

static PyObject *check(PyObject *module, PyObject *arguments) {
    (void)module;
    jlsift_judge *judge;
    const char *text, *source, *record = NULL;
    Py_ssize_t length;
    size_t record_length = 0;
    if (!PyArg_ParseTuple(arguments, "O&z#z", to_judge, &judge, &text, &length, &source))
        return NULL;
    PyThreadState *thread = begin_work();
    jlsift_status status = source ? jlsift_set_origin(judge, source, 0, 0) : JLSIFT_OK;
    if (status == JLSIFT_OK)
        status = (source ? jlsift_check : jlsift_check_retry)(judge, text, (size_t)length);
    if (status == JLSIFT_OK)
        status = jlsift_get_record(judge, &record, &record_length);
    end_work(thread);
    return status ? raise_for(status)
                  : PyBytes_FromStringAndSize(record, (Py_ssize_t)record_length);
}

static PyObject *reject(PyObject *module, PyObject *arguments) {
    (void)module;
    jlsift_judge *judge;
    const char *rule, *path, *message;
    if (!PyArg_ParseTuple(arguments, "O&yyy", to_judge, &judge, &rule, &path, &message))
        return NULL;
    jlsift_status status = jlsift_reject(judge, rule, path, message);
    return status ? raise_for(status) : Py_NewRef(Py_None);
}

static PyObject *read_text(PyObject *capsule,
                           jlsift_status (*get)(jlsift_judge *, const char **, size_t *)) {
    jlsift_judge *judge;
    const char *text;
    size_t length;
    if (!to_judge(capsule, &judge))
        return NULL;
    PyThreadState *thread = begin_work();
    jlsift_status status = get(judge, &text, &length);
    end_work(thread);
    return status ? raise_for(status) : Py_BuildValue("y#", text, (Py_ssize_t)length);
}

static PyObject *record(PyObject *module, PyObject *judge) {
    (void)module;
    return read_text(judge, jlsift_get_record);
}

static PyObject *value(PyObject *module, PyObject *judge) {
    (void)module;
    return read_text(judge, jlsift_get_value);
}

static PyObject *output(PyObject *module, PyObject *judge) {
    (void)module;
    return read_text(judge, jlsift_get_output);
}

static PyObject *feedback(PyObject *module, PyObject *judge) {
    (void)module;
    return read_text(judge, jlsift_get_feedback);
}

static PyMethodDef functions[] = {
    {"compile", compile, METH_VARARGS},
    {"new_judge", new_judge, METH_O},
    {"check", check, METH_VARARGS},
    {"reject", reject, METH_VARARGS},
    {"record", record, METH_O},
    {"value", value, METH_O},
    {"output", output, METH_O},
    {"feedback", feedback, METH_O},
    {0},
};

static PyModuleDef definition = {PyModuleDef_HEAD_INIT, "jlsift._native", NULL, -1, functions};

PyMODINIT_FUNC PyInit__native(void);

PyMODINIT_FUNC PyInit__native(void) {
    static bool watches_forks;
    if (!watches_forks && pthread_atfork(before_fork, in_parent, in_child) != 0)
        return PyErr_NoMemory();
    watches_forks = true;
    PyObject *module = PyModule_Create(&definition);
    if (module && PyModule_AddStringConstant(module, "version", jlsift_version()) != 0)
        Py_CLEAR(module);
    return module;
}
