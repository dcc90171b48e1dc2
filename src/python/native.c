/* jlsift._native: the handles of jlsift.h as capsules. jlsift/_native.pyi has the signatures, and
 * the rest of the package sees to it that a judge has one user at a time. */
#define PY_SSIZE_T_CLEAN
#define Py_LIMITED_API 0x030A0000
#include <Python.h>
#include <pthread.h>
#include <stdbool.h>
#include <structmember.h>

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

typedef struct NativeHandle NativeHandle;

/* The base of Result. Writing a record costs about as much as judging, so it is put off until the
 * record is read, or the judge is needed for something else while this is still alive. */
typedef struct {
    PyObject ob_base;
    char ok;
    PyObject *line;      /* the record; NULL while it is put off, or if memory ran out */
    NativeHandle *maker; /* the judge that still holds it, or NULL */
} NativeVerdict;

static PyTypeObject *verdict_type;

struct NativeHandle {
    jlsift_contract *contract; /* one of these two */
    jlsift_judge *judge;
    PyObject *parent; /* a judge's contract */
    unsigned long generation;
    NativeVerdict *owed; /* whose record the judge holds, or NULL */
};

static void part(NativeHandle *handle) {
    handle->owed->maker = NULL;
    handle->owed = NULL;
}

/* With the GIL held, so that no thread starts on the judge meanwhile. It raises nothing. */
static void write_owed_record(NativeHandle *handle) {
    NativeVerdict *verdict = handle->owed;
    if (!verdict)
        return;
    part(handle);
    const char *record;
    size_t length;
    PyObject *type, *value, *traceback;
    PyErr_Fetch(&type, &value, &traceback);
    if (jlsift_get_record(handle->judge, &record, &length) == JLSIFT_OK && record)
        verdict->line = PyBytes_FromStringAndSize(record, (Py_ssize_t)length);
    PyErr_Restore(type, value, traceback);
}

static PyObject *verdict_new(PyTypeObject *type, PyObject *arguments, PyObject *keywords) {
    (void)keywords;
    int ok;
    PyObject *line;
    if (!PyArg_ParseTuple(arguments, "pS", &ok, &line))
        return NULL;
    NativeVerdict *verdict = (NativeVerdict *)PyType_GenericAlloc(type, 0);
    if (verdict) {
        verdict->ok = (char)ok;
        verdict->line = Py_NewRef(line);
    }
    return (PyObject *)verdict;
}

static void verdict_free(PyObject *self) {
    NativeVerdict *verdict = (NativeVerdict *)self;
    if (verdict->maker)
        part(verdict->maker);
    Py_XDECREF(verdict->line);
    PyTypeObject *type = Py_TYPE(self);
    ((freefunc)PyType_GetSlot(type, Py_tp_free))(self);
    Py_DECREF(type);
}

static PyObject *verdict_line(PyObject *self, void *closure) {
    (void)closure;
    NativeVerdict *verdict = (NativeVerdict *)self;
    if (verdict->maker)
        write_owed_record(verdict->maker);
    return verdict->line ? Py_NewRef(verdict->line) : PyErr_NoMemory();
}

static PyMemberDef verdict_members[] = {{"ok", T_BOOL, offsetof(NativeVerdict, ok), READONLY}, {0}};
static PyGetSetDef verdict_getters[] = {{"_line", verdict_line}, {0}};
static PyType_Slot verdict_slots[] = {{Py_tp_new, verdict_new},
                                      {Py_tp_dealloc, verdict_free},
                                      {Py_tp_members, verdict_members},
                                      {Py_tp_getset, verdict_getters},
                                      {0}};
static PyType_Spec verdict_spec = {"jlsift._native.Verdict", sizeof(NativeVerdict), 0,
                                   Py_TPFLAGS_DEFAULT | Py_TPFLAGS_BASETYPE, verdict_slots};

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
    write_owed_record(handle);
    release(handle);
    PyMem_Free(handle);
}

/* Takes over what `handle` holds. */
static PyObject *wrap(NativeHandle handle, const char *name) {
    handle.generation = generation;
    NativeHandle *kept = PyMem_Malloc(sizeof *kept);
    PyObject *capsule = kept ? PyCapsule_New(kept, name, destroy) : PyErr_NoMemory();
    if (kept && capsule) {
        *kept = handle;
    } else {
        release(&handle);
        PyMem_Free(kept);
    }
    return capsule;
}

/* For work on a judge, which therefore first gives up the record that it holds. */
static int to_judge(PyObject *capsule, void *judge) {
    NativeHandle *handle = PyCapsule_GetPointer(capsule, judge_name);
    if (!handle)
        return false;
    write_owed_record(handle);
    *(jlsift_judge **)judge = handle->judge;
    return true;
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

/* As the format "z#", without the cost of interpreting it. */
static bool to_text(PyObject *object, const char **text, Py_ssize_t *length) {
    if (object == Py_None)
        return true;
    if (PyUnicode_Check(object))
        return (*text = PyUnicode_AsUTF8AndSize(object, length));
    if (PyBytes_Check(object))
        return PyBytes_AsStringAndSize(object, (char **)text, length) == 0;
    PyErr_Format(PyExc_TypeError, "expected str, bytes or None, not %R", Py_TYPE(object));
    return false;
}

static PyObject *check(PyObject *module, PyObject *const *arguments, Py_ssize_t count) {
    enum { LONGEST_PUT_OFF = 16 << 10 }; /* a longer text's record is written without the GIL */
    (void)module;
    if (count != 4 || !PyType_Check(arguments[0]) ||
        !PyType_IsSubtype((PyTypeObject *)arguments[0], verdict_type))
        return PyErr_Format(PyExc_TypeError, "check(kind, judge, text, source)");
    NativeHandle *handle = PyCapsule_GetPointer(arguments[1], judge_name);
    const char *text = NULL, *source = NULL, *record;
    Py_ssize_t length = 0, source_length;
    if (!handle || !to_text(arguments[2], &text, &length) ||
        !to_text(arguments[3], &source, &source_length))
        return NULL;
    write_owed_record(handle);

    jlsift_judge *judge = handle->judge;
    PyThreadState *thread = begin_work();
    jlsift_status status = source ? jlsift_set_origin(judge, source, 0, 0) : JLSIFT_OK;
    if (status == JLSIFT_OK)
        status = (source ? jlsift_check : jlsift_check_retry)(judge, text, (size_t)length);
    if (status == JLSIFT_OK && length > LONGEST_PUT_OFF)
        status = jlsift_get_record(judge, &record, NULL);
    end_work(thread);
    if (status != JLSIFT_OK)
        return raise_for(status);

    NativeVerdict *verdict = (NativeVerdict *)PyType_GenericAlloc((PyTypeObject *)arguments[0], 0);
    if (verdict) {
        verdict->ok = (char)(jlsift_get_verdict(judge) == JLSIFT_ACCEPTED);
        verdict->maker = handle;
        handle->owed = verdict;
    }
    return (PyObject *)verdict;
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

static PyObject *rejected_value(PyObject *module, PyObject *judge) {
    (void)module;
    return read_text(judge, jlsift_get_rejected_value);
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
    {"check", (PyCFunction)(void (*)(void))check, METH_FASTCALL},
    {"reject", reject, METH_VARARGS},
    {"record", record, METH_O},
    {"value", value, METH_O},
    {"rejected_value", rejected_value, METH_O},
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
    verdict_type = (PyTypeObject *)PyType_FromSpec(&verdict_spec);
    PyObject *module = verdict_type ? PyModule_Create(&definition) : NULL;
    if (module && (PyModule_AddStringConstant(module, "version", jlsift_version()) != 0 ||
                   PyModule_AddType(module, verdict_type) != 0))
        Py_CLEAR(module);
    return module;
}
