"""Plain JNI calls on the JVM that JPype started.

JPype calls methods through reflection, which would put its frames below `main`, and it turns an
uncaught exception into a Python one. JNI does neither.
"""

import ctypes
from ctypes import byref, c_char_p, c_int32, c_int64, c_uint8, c_void_p
from typing import Any

Reference = int | None

_JNI_VERSION = 0x00090000
# Positions in JNI's function tables, which the specification fixes, with the result types.
_ENV_FUNCTIONS: dict[str, tuple[int, Any]] = {
    "FindClass": (6, c_void_p),
    "ExceptionOccurred": (15, c_void_p),
    "ExceptionDescribe": (16, None),
    "ExceptionClear": (17, None),
    "EnsureLocalCapacity": (26, c_int32),
    "NewObjectA": (30, c_void_p),
    "GetObjectClass": (31, c_void_p),
    "GetMethodID": (33, c_void_p),
    "CallObjectMethodA": (36, c_void_p),
    "CallBooleanMethodA": (39, c_uint8),
    "CallVoidMethodA": (63, None),
    "GetFieldID": (94, c_void_p),
    "SetLongField": (110, None),
    "GetStaticMethodID": (113, c_void_p),
    "CallStaticObjectMethodA": (116, c_void_p),
    "CallStaticVoidMethodA": (143, None),
    "GetStaticFieldID": (144, c_void_p),
    "GetStaticObjectField": (145, c_void_p),
    "GetStaticBooleanField": (146, c_uint8),
    "GetStaticIntField": (150, c_int32),
    "SetStaticIntField": (159, None),
    "NewString": (163, c_void_p),
    "GetStringLength": (164, c_int32),
    "GetArrayLength": (171, c_int32),
    "NewObjectArray": (172, c_void_p),
    "GetObjectArrayElement": (173, c_void_p),
    "SetObjectArrayElement": (174, None),
    "NewByteArray": (176, c_void_p),
    "SetByteArrayRegion": (208, None),
    "GetStringRegion": (220, None),
    "ExceptionCheck": (228, c_uint8),
}
_DESTROY_JAVA_VM, _DETACH_CURRENT_THREAD, _GET_ENV = 3, 5, 6
_KINDS = {"V": "Void", "Z": "Boolean", "I": "Int"}


class JavaError(Exception):
    """A Java exception is pending on this thread."""


class _Value(ctypes.Union):
    _fields_ = (("reference", c_void_p), ("int", c_int32), ("long", c_int64))


class Jni:
    """The JNI of the thread that started the JVM."""

    def __init__(self, library: str) -> None:
        self._vm, self._env = c_void_p(), c_void_p()
        ctypes.CDLL(library).JNI_GetCreatedJavaVMs(byref(self._vm), 1, byref(c_int32()))
        _invoke(self._vm, _GET_ENV, c_int32, byref(self._env), c_int32(_JNI_VERSION))

    def find_class(self, name: str) -> Reference:
        return self._reference("FindClass", c_char_p(name.encode()))

    def call_static(self, owner: Reference, method: str, *arguments: Reference | c_int32) -> Any:
        """Call a `method` written as name and descriptor, such as `gc()V`."""
        identity = self.method(owner, method, static=True)
        return self._call(f"CallStatic{_kind(method)}MethodA", owner, identity, arguments)

    def call(self, target: Reference, method: str, *arguments: Reference | c_int32) -> Any:
        identity = self.method(self._checked("GetObjectClass", target), method)
        return self._call(f"Call{_kind(method)}MethodA", target, identity, arguments)

    def construct(self, owner: Reference) -> Any:
        return self._call("NewObjectA", owner, self.method(owner, "<init>()V"), ())

    def method(self, owner: Reference, method: str, *, static: bool = False) -> Any:
        name, bracket, rest = method.encode().partition(b"(")
        lookup = "GetStaticMethodID" if static else "GetMethodID"
        return self._checked(lookup, owner, c_char_p(name), c_char_p(bracket + rest))

    def get_static(self, owner: Reference, name: str, descriptor: str) -> Any:
        """A static field's value, or None if the class has no such field."""
        try:
            field = self._field(owner, name, descriptor)
        except JavaError:
            self.take_exception()
            return None
        return self._checked(f"GetStatic{_kind(descriptor)}Field", owner, field)

    def set_static_int(self, owner: Reference, name: str, value: int) -> None:
        self._checked("SetStaticIntField", owner, self._field(owner, name, "I"), c_int32(value))

    def set_long(self, target: Reference, name: str, value: int) -> None:
        owner = self._checked("GetObjectClass", target)
        field = self._checked("GetFieldID", owner, c_char_p(name.encode()), c_char_p(b"J"))
        self._checked("SetLongField", target, field, c_int64(value))

    def string(self, text: str) -> Reference:
        units = text.encode("utf-16-le", "surrogatepass")
        return self._reference("NewString", c_char_p(units), c_int32(len(units) // 2))

    def text(self, string: Reference) -> str:
        length = self._checked("GetStringLength", string)
        units = ctypes.create_string_buffer(2 * length)
        self._checked("GetStringRegion", string, c_int32(0), c_int32(length), byref(units))
        return units.raw.decode("utf-16-le", "replace")

    def byte_array(self, content: bytes) -> Any:
        length = c_int32(len(content))
        array = self._checked("NewByteArray", length)
        self._checked("SetByteArrayRegion", array, c_int32(0), length, c_char_p(content))
        return array

    def string_array(self, strings: list[Reference]) -> Any:
        element = self.find_class("java/lang/String")
        array = self._checked("NewObjectArray", c_int32(len(strings)), element, None)
        for index, string in enumerate(strings):
            self._checked("SetObjectArrayElement", array, c_int32(index), string)
        return array

    def elements(self, array: Reference) -> list[Reference]:
        indexes = range(self._checked("GetArrayLength", array))
        return [self._checked("GetObjectArrayElement", array, c_int32(i)) for i in indexes]

    def reserve_references(self, count: int) -> None:
        """Keeps -Xcheck:jni from warning about them."""
        self._checked("EnsureLocalCapacity", c_int32(min(count, 60_000)))

    def take_exception(self) -> Any:
        exception = self._raw("ExceptionOccurred")
        self._raw("ExceptionClear")
        return exception

    def print_exception(self) -> None:
        self._raw("ExceptionDescribe")

    def end(self) -> None:
        """Hand a pending exception to its handler, wait for the other threads, and shut down."""
        _invoke(self._vm, _DETACH_CURRENT_THREAD, c_int32)
        _invoke(self._vm, _DESTROY_JAVA_VM, c_int32)

    def _field(self, owner: Reference, name: str, descriptor: str) -> Any:
        texts = c_char_p(name.encode()), c_char_p(descriptor.encode())
        return self._checked("GetStaticFieldID", owner, *texts)

    def _call(
        self,
        function: str,
        target: Reference,
        method: Reference,
        arguments: tuple[Reference | c_int32, ...],
    ) -> Any:
        values = (_Value * len(arguments))()
        for value, argument in zip(values, arguments, strict=True):
            if isinstance(argument, c_int32):
                value.int = argument
            else:
                value.reference = argument
        return self._checked(function, target, method, byref(values))

    def _reference(self, function: str, *arguments: object) -> Reference:
        reference: Reference = self._checked(function, *arguments)
        return reference

    def _checked(self, function: str, *arguments: object) -> Any:
        result = self._raw(function, *arguments)
        if self._raw("ExceptionCheck"):
            raise JavaError(function)
        return result

    def _raw(self, function: str, *arguments: object) -> Any:
        return _invoke(self._env, *_ENV_FUNCTIONS[function], *arguments)


def _kind(descriptor: str) -> str:
    return _KINDS.get(descriptor.rpartition(")")[2], "Object")


def _invoke(interface: c_void_p, position: int, result: Any, *arguments: object) -> Any:
    table = ctypes.cast(interface, ctypes.POINTER(ctypes.POINTER(c_void_p)))[0]
    types = [type(each) if isinstance(each, (c_int32, c_int64)) else c_void_p for each in arguments]
    return ctypes.CFUNCTYPE(result, c_void_p, *types)(table[position])(interface, *arguments)
