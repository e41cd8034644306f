import ctypes
import signal
import time

import pytest

from simulation.simd.interrupts import safely_interruptible


def test_ctrl_c_inside_a_compiler_callback_is_not_lost():
    def press():
        signal.raise_signal(signal.SIGINT)

    in_llvmlite = type(press)(press.__code__, {"__name__": "llvmlite.binding", "signal": signal})

    def compile_and_go_on():
        ctypes.CFUNCTYPE(None)(in_llvmlite)()
        for _ in range(1000):
            time.sleep(0.01)

    with pytest.raises(KeyboardInterrupt), safely_interruptible():
        compile_and_go_on()
    assert signal.getsignal(signal.SIGINT) is signal.default_int_handler


def test_a_handler_of_the_caller_is_kept():
    heard = []
    signal.signal(signal.SIGINT, lambda *_: heard.append(True))
    with safely_interruptible():
        signal.raise_signal(signal.SIGINT)
    assert heard
