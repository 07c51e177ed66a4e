"""The steps of numba's compiler that kernels need. They have no closures, comprehensions or `with` blocks."""

from typing import Any

from numba.core import ir, typed_passes, untyped_passes
from numba.core.compiler import CompilerBase
from numba.core.compiler_machinery import FunctionPass, PassManager, register_pass


@register_pass(mutates_CFG=False, analysis_only=False)
class _FoldOrd(FunctionPass):  # type: ignore[misc]
    """Make a number of `ord("a")`. numba would build a string, and compile part of its Unicode library to read it."""

    _name = "seedlex_fold_ord"

    def __init__(self) -> None:
        super().__init__()

    def run_pass(self, state: Any) -> bool:
        for block in state.func_ir.blocks.values():
            steps = list(block.find_insts(ir.Assign))
            for function, argument, call in zip(steps, steps[1:], steps[2:], strict=False):
                is_ord = isinstance(function.value, ir.Global) and function.value.value is ord
                if is_ord and isinstance(argument.value, ir.Const) and getattr(call.value, "op", None) == "call":
                    call.value = ir.Const(ord(argument.value.value), call.loc)
                    block.remove(function)
                    block.remove(argument)
        return True


_PASSES = (
    untyped_passes.TranslateByteCode,
    untyped_passes.FixupArgs,
    _FoldOrd,
    untyped_passes.IRProcessing,
    untyped_passes.GenericRewrites,
    untyped_passes.ReconstructSSA,
    typed_passes.NopythonTypeInference,
    typed_passes.PreLowerStripPhis,
    typed_passes.IRLegalization,
    typed_passes.AnnotateTypes,
    typed_passes.NativeLowering,
    typed_passes.NoPythonBackend,
)


class PlainCompiler(CompilerBase):  # type: ignore[misc]
    def define_pipelines(self) -> list[Any]:
        manager = PassManager("seedlex")
        for step in _PASSES:
            manager.add_pass(step)
        manager.finalize()
        return [manager]
