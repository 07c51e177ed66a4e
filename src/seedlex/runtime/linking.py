"""Compile a kernel and its inner functions as one program. This leans on numba's internals.

Left alone, numba optimises each inner function with all that it calls, and turns it into machine code that nothing
runs. Here an inner function is only translated, and each kernel optimises once what it reaches.
"""

from typing import Any

from llvmlite.binding import Linkage, parse_assembly
from numba.core import types
from numba.core.codegen import JITCodeLibrary

from seedlex.runtime.passes import PlainCompiler


class _NoEnvironment:
    """Only a function that Python calls needs an environment."""

    def set_env(self, name: str, environment: object) -> None:
        pass


class _Library(JITCodeLibrary):  # type: ignore[misc]
    def _optimize_functions(self, module: Any) -> None:
        pass


class _InnerLibrary(_Library):
    codegen = _NoEnvironment()

    def add_ir_module(self, module: Any) -> None:
        """Only helpers are copied into their callers. Copies of the rest would double the time to compile."""
        for function in module.functions:
            if not function.is_declaration and "alwaysinline" not in function.attributes:
                function.attributes.add("noinline")
        for value in module.global_values:
            if value.linkage == "common":
                value.linkage = "linkonce_odr"  # its environment, which the linker then leaves out
        super().add_ir_module(module)

    def finalize(self) -> None:
        self._finalized = True

    def get_pointer_to_function(self, name: str) -> int:
        return 0


class _KernelLibrary(_Library):
    _linking_libraries: list[Any]

    def finalize(self) -> None:
        reached: dict[Any, None] = {}

        def visit(libraries: list[Any]) -> None:
            for library in libraries:
                if library not in reached:
                    visit(library._linking_libraries if isinstance(library, _InnerLibrary) else [])
                    reached[library] = None

        visit(self._linking_libraries)
        self._linking_libraries = list(reversed(reached))  # the linker takes only what is called by then
        super().finalize()

    def _optimize_final_module(self) -> None:
        for function in self._final_module.functions:
            if function.linkage == Linkage.linkonce_odr:
                function.linkage = Linkage.internal
        manager, builder = self._codegen._module_pass_manager()
        manager.run(self._final_module, builder)


class _BareLibrary(_KernelLibrary):
    def serialize_using_object_code(self) -> Any:
        """numba would also cache the LLVM code for other kernels to link, and parse it on each start. Names will do."""
        public = (function for function in self.get_defined_functions() if function.linkage == Linkage.external)
        names = "".join(f'define void @"{function.name}"() {{ unreachable }}' for function in public)
        return self.name, "object", (self._get_compiled_object(), parse_assembly(names).as_bitcode())


class InnerCompiler(PlainCompiler):
    def compile_extra(self, function: Any) -> Any:
        self.state.library = _InnerLibrary(self.state.targetctx.codegen(), function.__qualname__)
        return super().compile_extra(function)


class KernelCompiler(PlainCompiler):
    def compile_extra(self, function: Any) -> Any:
        library = _KernelLibrary if self.state.flags.nrt else _BareLibrary
        self.state.library = library(self.state.targetctx.codegen(), function.__qualname__)
        self.state.library.enable_object_caching()
        return super().compile_extra(function)


def widen_arguments(inner: Any) -> None:
    """Compile a function once for all signed integers and constants, and not once for each width and each value."""
    call_template = inner.get_call_template

    def widened(kind: Any) -> Any:
        kind = types.unliteral(kind) if isinstance(kind, types.IntegerLiteral | types.BooleanLiteral) else kind
        return types.int64 if isinstance(kind, types.Integer) and kind.signed else kind

    inner.get_call_template = lambda arguments, keywords: call_template(tuple(map(widened, arguments)), keywords)
