"""How the program ends when a command is interrupted or runs out of memory."""

import subprocess
import sys

import pytest

PROGRAM = """
import ctypes, os, signal, sys, threading, time
from netsieve.cli.app import app, main

def interrupt():
    os.kill(os.getpid(), signal.SIGINT)
    time.sleep(60)

@app.command()
def plain():
    try:
        interrupt()
    finally:
        print("tidied")

@app.command()
def disguised():
    try:
        interrupt()
    except KeyboardInterrupt as error:
        raise SystemError("returned a result with an exception set") from error

@app.command()
def swallowed():
    ctypes.CFUNCTYPE(None)(interrupt)()
    time.sleep(60)

@app.command()
def deaf():
    import hashlib
    threading.Timer(0.1, interrupt).start()
    hashlib.pbkdf2_hmac("sha256", b"a long call", b"into compiled code", 2**31 - 1)

@app.command()
def greedy():
    bytearray(2**60)

main()
"""


def run(command):
    line = [sys.executable, "-c", PROGRAM, command]
    return subprocess.run(line, capture_output=True, text=True, timeout=50)


@pytest.mark.parametrize("command", ["plain", "disguised", "swallowed", "deaf"])
def test_ctrl_c_ends_quietly(command):
    ended = run(command)
    assert (ended.returncode, ended.stderr.strip()) == (130, "")
    assert ("tidied" in ended.stdout) == (command == "plain")


def test_running_out_of_memory_ends_in_one_line():
    ended = run("greedy")
    assert ended.returncode == 1
    assert ended.stderr.startswith("Error: out of memory")
    assert ended.stderr.count("\n") == 1
