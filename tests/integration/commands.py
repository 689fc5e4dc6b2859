import os
import subprocess

import pytest


def run(*command, stdin=""):
    """Returns the command's output, which also becomes the test's failure if the command fails."""
    done = subprocess.run(command, input=stdin, capture_output=True, text=True)
    if done.returncode:
        pytest.fail(f"{' '.join(map(str, command))}\n{done.stdout}{done.stderr}", pytrace=False)
    return done.stdout


def cmake_configure(source, build, **variables):
    definitions = [f"-D{name}={value}" for name, value in variables.items()]
    run("cmake", "-G", "Ninja", "-S", source, "-B", build, *definitions)


def cmake_build(source, build, *targets, **variables):
    cmake_configure(source, build, **variables)
    run("ninja", "-C", build, f"-j{os.cpu_count()}", *targets)
